package io.github.sessiontimer;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * The calls of {@link SessionTimer} without blocking. Calls for one session take effect in the order in which they were
 * made. Bad input throws at once. Any other failure completes the stage exceptionally. Callbacks never run on the
 * threads that talk to Redis. A callback that blocks occupies a thread, so run blocking work on an executor of your
 * own.
 *
 * <p>A {@link BusinessHoursResolver} may block, so it is asked on another thread. In an application that has one, an
 * unknown name of business hours therefore fails the stage, with an {@link IllegalArgumentException}.
 */
public interface AsyncSessionTimer {

    /** As {@link SessionTimer#start(String)}. */
    CompletionStage<StartResult> start(String sessionId);

    /** As {@link SessionTimer#start(String, Duration)}. */
    CompletionStage<StartResult> start(String sessionId, Duration timeout);

    /** As {@link SessionTimer#start(String, StartOptions)}. */
    CompletionStage<StartResult> start(String sessionId, StartOptions options);

    /** As {@link SessionTimer#stop(String)}. */
    CompletionStage<StopResult> stop(String sessionId);

    /** As {@link SessionTimer#stop(String, long)}. */
    CompletionStage<StopResult> stop(String sessionId, long sequence);

    /** As {@link SessionTimer#pause(String)}. */
    CompletionStage<Boolean> pause(String sessionId);

    /** As {@link SessionTimer#resume(String)}. */
    CompletionStage<Boolean> resume(String sessionId);

    /** As {@link SessionTimer#reschedule(String, Duration)}. */
    default CompletionStage<Boolean> reschedule(String sessionId, Duration remaining) {
        return reschedule(sessionId, StartOptions.defaults().timeout(remaining));
    }

    /** As {@link SessionTimer#reschedule(String, StartOptions)}. */
    CompletionStage<Boolean> reschedule(String sessionId, StartOptions changes);

    /** As {@link SessionTimer#fireNow(String)}. */
    CompletionStage<Boolean> fireNow(String sessionId);

    /** As {@link SessionTimer#status(String)}. */
    CompletionStage<Optional<TimerStatus>> status(String sessionId);

    /** As {@link SessionTimer#isCurrent(String, String)}. */
    CompletionStage<Boolean> isCurrent(String sessionId, String eventId);
}
