package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.benchmarks.soak.history.Delivery.Ending;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import java.util.Objects;
import org.springframework.context.event.EventListener;

/** Records each delivery as it begins and as it ends. */
final class Handler {

    private final Journal journal;
    private final Activity activity;

    Handler(Journal journal, Activity activity) {
        this.journal = journal;
        this.activity = activity;
    }

    @EventListener
    void onTimeout(SessionTimeoutEvent event) throws InterruptedException {
        long beganAt = Journal.now();
        long dueAt = Journal.micros(event.dueAt());
        String payload = Objects.requireNonNullElse(event.payload(String.class), Journal.NO_PAYLOAD);
        long number = journal.begin(beganAt, event.sessionId(), event.eventId(), dueAt, event.attempt(), payload);
        activity.begin();
        activity.waited(beganAt - dueAt);
        Ending ending = Ending.THREW;
        long currentAt = 0;
        try {
            currentAt = work(event);
            ending = Ending.RETURNED;
        } finally {
            journal.end(Journal.now(), number, ending, currentAt);
            activity.end();
        }
    }

    /** Returns when it asked whether the event is current, if it did and it was; otherwise 0. */
    private static long work(SessionTimeoutEvent event) throws InterruptedException {
        Behavior behavior = Behavior.of(event.sessionId());
        if (behavior == Behavior.FLAKY && event.attempt() == 1) {
            throw new PlannedFailure();
        }
        if (behavior.millis == 0) {
            return 0;
        }
        Thread.sleep(behavior.millis);
        long askedAt = Journal.now();
        return event.isCurrent() ? askedAt : 0;
    }

    private static final class PlannedFailure extends RuntimeException {

        private static final long serialVersionUID = 1L;

        PlannedFailure() {
            super("This handler fails its first attempt on purpose", null, false, false);
        }
    }
}
