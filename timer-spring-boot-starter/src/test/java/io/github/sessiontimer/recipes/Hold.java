package io.github.sessiontimer.recipes;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import org.springframework.stereotype.Service;

@Service
class Hold {
    private final SessionTimer customerIdle;

    Hold(SessionTimerService timers) {
        this.customerIdle = timers.timer("customer-idle");
    }

    void begin(String chatId) {
        customerIdle.pause(chatId);
    }

    void end(String chatId) {
        customerIdle.resume(chatId);
    }
}
