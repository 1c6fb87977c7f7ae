package io.github.sessiontimer.internal.engine.host;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.poll.Claim;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One delivery, as its handler sees it. The methods mean what they do on {@link SessionTimeoutEvent}. */
public interface Timeout {

    TimerDefinition timer();

    Claim claim();

    boolean isLastAttempt();

    /** Returns the timer as it was claimed. It may wait for a resolver. */
    TimerStatus status();

    /** Blocks for at most the command timeout. False once the handler has ended. */
    boolean isCurrent();

    /** The future may complete on a thread that talks to the store. */
    CompletableFuture<Boolean> isCurrentAsync();

    /** The delay has been checked against its limits. */
    boolean snooze(Duration delay);
}
