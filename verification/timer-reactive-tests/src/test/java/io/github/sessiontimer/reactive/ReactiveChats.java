package io.github.sessiontimer.reactive;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

@Service
class ReactiveChats {
    interface Store {
        Mono<Void> close(String chatId);
    }

    private final AsyncSessionTimer timer;
    private final Store store;

    ReactiveChats(SessionTimerService timers, Store store) {
        this.timer = timers.async();
        this.store = store;
    }

    Mono<StartResult> onAgentMessage(String chatId) {
        return Mono.fromCompletionStage(() -> timer.start(chatId));
    }

    @OnSessionTimeout
    Mono<Void> close(SessionTimeoutEvent event) {
        return Mono.fromCompletionStage(event::isCurrentAsync)
                .filter(current -> current)
                .flatMap(current -> store.close(event.sessionId()));
    }
}
