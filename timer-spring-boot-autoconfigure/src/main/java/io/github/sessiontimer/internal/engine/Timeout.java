package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;

/** One delivery, as its handler sees it. The methods mean what they do on {@link SessionTimeoutEvent}. */
public interface Timeout {

    TimerDefinition timer();

    Claim claim();

    /** Blocks for at most the command timeout. False once the handler has ended. */
    boolean isCurrent();

    /** The delay has been checked against its limits. */
    boolean snooze(Duration delay);
}
