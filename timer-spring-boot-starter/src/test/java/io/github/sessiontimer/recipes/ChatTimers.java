package io.github.sessiontimer.recipes;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class ChatTimers {
    private final SessionTimerService timers;
    private final Chats chats;

    ChatTimers(SessionTimerService timers, Chats chats) {
        this.timers = timers;
        this.chats = chats;
    }

    void onAgentMessage(String chatId) {
        timers.change(chatId).stop("agent-reply").start("customer-idle").apply();
    }

    void onCustomerMessage(String chatId) {
        timers.change(chatId).stop("customer-idle").start("agent-reply").apply();
    }

    @OnSessionTimeout(value = "customer-idle", stage = "warn")
    void warn(SessionTimeoutEvent event) {
        chats.say(event.sessionId(), "Are you still there?");
    }

    @Transactional
    @OnSessionTimeout(value = "customer-idle", stage = "close")
    void close(SessionTimeoutEvent event) {
        if (event.isCurrent()) { // false if the customer has just answered
            chats.close(event.sessionId());
            timers.change(event.sessionId()).stopAll().applyAfterCommit();
        }
    }

    @OnSessionTimeout("agent-reply")
    void flag(SessionTimeoutEvent event) {
        chats.flagSlowAgent(event.sessionId());
    }
}
