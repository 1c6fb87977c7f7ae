package io.github.sessiontimer.benchmarks.subject;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The calls of {@link Timers} without blocking. For one thread. */
public interface Pipeline {

    /** How many calls the loads make before they wait for the replies. */
    int DEPTH = 1000;

    CompletionStage<?> start(String sessionId);

    CompletionStage<?> startAt(String sessionId, Instant deadline);

    CompletionStage<?> stop(String sessionId);

    boolean tookEffect(Object reply);

    /** Waits for the calls and empties the list. Fails unless each took effect. */
    default void finish(List<CompletionStage<?>> calls) {
        // Last first: replies come in order, so the caller is woken once and not for each of them.
        for (int i = calls.size() - 1; i >= 0; i--) {
            Object reply = calls.get(i).toCompletableFuture().join();
            if (!tookEffect(reply)) {
                throw new IllegalStateException("A pipelined call took no effect: it answered " + reply);
            }
        }
        calls.clear();
    }
}
