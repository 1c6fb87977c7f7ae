package io.github.sessiontimer.recipes;

import io.github.sessiontimer.SessionTimerService;
import org.springframework.stereotype.Service;

@Service
class ChatMessages {
    private final SessionTimerService timers;

    ChatMessages(SessionTimerService timers) {
        this.timers = timers;
    }

    void on(String chatId, long number, boolean fromAgent) {
        timers.change(chatId)
                .stop(fromAgent ? "agent-reply" : "customer-idle")
                .start(fromAgent ? "customer-idle" : "agent-reply")
                .sequence(number)
                .apply();
    }
}
