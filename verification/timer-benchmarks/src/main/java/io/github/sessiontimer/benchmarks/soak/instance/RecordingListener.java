package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.time.Duration;
import org.springframework.context.event.EventListener;

/** Handles every timeout as its session's {@link HandlerBehavior} says, and records when it begins and ends. */
final class RecordingListener {

    private final String instance;
    private final SessionTimerService timers;
    private final Journal journal;
    private final StatusCollector status;

    RecordingListener(String instance, SessionTimerService timers, Journal journal, StatusCollector status) {
        this.timers = timers;
        this.instance = instance;
        this.journal = journal;
        this.status = status;
    }

    @EventListener
    void onTimeout(SessionTimeoutEvent event) throws InterruptedException {
        HandlerRun run = begun(event, Journal.now());
        long number = journal.begin(event.sessionId(), run);
        status.begin();
        // A late stop sets a timer going whose deadline may have passed long ago, and a long job holds up the next.
        boolean mayWait = event.sequence().isPresent() || event.timer().equals(SoakTimers.LONG_JOB);
        // An SLA may be backdated, and the noisy group waits for its own backlog.
        mayWait |= Sla.is(event.timer()) || HandlerBehavior.of(event.sessionId()) == HandlerBehavior.NOISY;
        status.waited(mayWait ? 0 : run.beganAt() - run.dueAt());
        Exit exit = Exit.THREW;
        long currentAt = 0;
        try {
            currentAt = work(event, run);
            exit = Exit.RETURNED;
        } catch (PermanentFailureException e) {
            exit = Exit.GAVE_UP;
            throw e;
        } catch (InterruptedException e) {
            exit = Exit.INTERRUPTED;
            throw e;
        } finally {
            journal.end(Journal.now(), number, exit, currentAt);
            status.end();
        }
    }

    private HandlerRun begun(SessionTimeoutEvent event, long at) {
        return new HandlerRun(
                instance,
                event.timer(),
                SoakTimers.numberOf(event.timer(), event.stage(), event.occurrence()),
                event.eventId(),
                Journal.micros(event.dueAt()),
                event.attempt(),
                Payloads.digest(event.payload(String.class)),
                event.sequence().orElse(TimerCall.NO_SEQUENCE),
                event.used().orElse(Duration.ZERO).toNanos() / 1000,
                at,
                at,
                Exit.CUT_OFF,
                0);
    }

    /** Returns when it asked whether the event is current, if it did and it was; otherwise 0. */
    private long work(SessionTimeoutEvent event, HandlerRun run) throws InterruptedException {
        HandlerBehavior behavior = HandlerBehavior.of(event.sessionId());
        if (behavior.throwsIn(run)) {
            throw new PlannedFailure();
        }
        if (behavior.givesUpIn(run)) {
            throw new PermanentFailureException("This handler gives up on purpose");
        }
        if (behavior == HandlerBehavior.STOPPING) {
            timers.timer(event.timer()).stop(event.sessionId());
            if (event.attempt() == 1 || !event.isCurrent()) {
                throw new PlannedFailure();
            }
        }
        if (behavior.millis == 0) {
            return 0;
        }
        Thread.sleep(behavior.millis);
        long askedAt = Journal.now();
        try {
            return event.isCurrent() ? askedAt : 0;
        } catch (TimerStoreUnavailableException e) {
            if (event.timer().equals(SoakTimers.LONG_JOB)) {
                return 0;
            }
            throw e;
        }
    }

    private static final class PlannedFailure extends RuntimeException {

        private static final long serialVersionUID = 1L;

        PlannedFailure() {
            super("This handler fails its first attempt on purpose", null, false, false);
        }
    }
}
