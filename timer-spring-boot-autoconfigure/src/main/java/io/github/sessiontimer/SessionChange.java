package io.github.sessiontimer;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * Changes to one session's timers, applied in the order given, in one atomic step. Not safe for use by several
 * threads.
 */
public interface SessionChange {

    /** Adds a start of the named timer. */
    SessionChange start(String timer);

    /** Adds a start of the named timer with a timeout of its own. */
    SessionChange start(String timer, Duration timeout);

    /** Adds a start of the named timer with options. */
    SessionChange start(String timer, StartOptions options);

    /** Adds a stop of the named timer. */
    SessionChange stop(String timer);

    /** Adds a {@linkplain SessionTimerService#stopAll stop of every timer}. It counts as one step, however many timers there are. */
    SessionChange stopAll();

    /** Adds a {@linkplain SessionTimer#pause pause} of the named timer. */
    SessionChange pause(String timer);

    /** Adds a {@linkplain SessionTimer#resume resume} of the named timer. */
    SessionChange resume(String timer);

    /** Adds a {@linkplain SessionTimer#reschedule(String, StartOptions) reschedule} of the named timer. */
    SessionChange reschedule(String timer, StartOptions changes);

    /**
     * Gives the message's number to every start, stop, pause and resume that has none of its own. They still apply in
     * order, and are stale if the change is sent again. A pause or resume is also stale if a pause, resume or stop with
     * a higher number has been seen.
     */
    SessionChange sequence(long sequence);

    /** Applies the change now. */
    Result apply();

    /** Applies the change without blocking, by the rules of {@link AsyncSessionTimer}. */
    CompletionStage<Result> applyAsync();

    /**
     * Applies the change once the current transaction has committed, and not at all if it rolls back. Without a
     * transaction it applies at once. Redis takes no part in the transaction: a crash or an outage just after the
     * commit loses the change. If the change fails, the transaction's other after-commit callbacks still run, and then
     * the caller of the commit gets the exception.
     *
     * @throws IllegalStateException in reactive code of an application with a {@code ReactiveTransactionManager}, whose
     *     transactions it cannot see
     */
    void applyAfterCommit();

    /**
     * Makes the change a part of the current transaction: if that commits, the change takes effect exactly once, even if
     * Redis is away or this JVM dies, and if it rolls back, never. The change is a row in the transaction's database
     * until it has reached Redis, which it normally has when the commit returns. Its timeouts count from this call. It
     * needs {@code session-timer.outbox.enabled}.
     *
     * <p>Where transactions of several managers are nested, the change follows the one on the outbox's data source, and
     * may reach Redis only at the relay's next poll. A call before the context has started, as from {@code
     * PostConstruct}, takes a second connection for a moment.
     *
     * @throws IllegalStateException if the outbox is off, or there is no writable transaction on its database
     */
    void applyInTransaction();

    /**
     * What a change's starts and stops did. Its pauses, resumes and reschedules report nothing.
     *
     * @param starts the result of each start, by timer name
     * @param stops the result of each stop, by timer name
     * @param used what {@link #used(String)} tells, by timer name
     */
    record Result(Map<String, StartResult> starts, Map<String, StopResult> stops, Map<String, Duration> used) {

        /** Makes a result that tells no time used. */
        public Result(Map<String, StartResult> starts, Map<String, StopResult> stops) {
            this(starts, stops, Map.of());
        }

        /**
         * Returns the {@linkplain TimerStatus#used time} that a timer had used when this change stopped it, such as a
         * ticket's response time. It is empty if the stop found nothing or was stale, or the timer's calendar cannot be
         * found. The calendar is looked up only here, so this may wait for a {@link BusinessHoursResolver}.
         */
        public Optional<Duration> used(String timer) {
            return Optional.ofNullable(used.get(timer));
        }
    }
}
