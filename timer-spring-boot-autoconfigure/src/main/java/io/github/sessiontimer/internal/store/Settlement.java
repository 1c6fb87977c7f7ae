package io.github.sessiontimer.internal.store;

/**
 * How a delivery ends. A settlement whose lease is no longer held changes nothing.
 *
 * <p>Under {@code stages-from: start}, no stage holds up the next. The store goes on to that one instead of burying the
 * stage, or of retrying or snoozing it past the next one's deadline.
 */
public sealed interface Settlement {

    Lease lease();

    /** Ends the timer. It counts as fired unless it was dropped. */
    record Finish(Lease lease, boolean fired) implements Settlement {}

    /**
     * Goes on to the next declared stage, after its declared delay and the jitter. A timer with stages of its own goes on
     * by those, and ends if none is left.
     */
    record Advance(Lease lease, String stage, long delay) implements Settlement {

        public long jitter(TimerDefinition timer) {
            return timer.jitter().isZero()
                    ? 0
                    : Math.max(0, delay - new StagePlan(timer, OwnStages.NONE).declaredAfter(stage));
        }
    }

    /** Gives the same stage a new deadline. A snooze is cut to the timer's lifetime; a postponement is not. */
    record Defer(Lease lease, long delay, boolean withinLifetime) implements Settlement {}

    /** Counts a failure, and has the same deadline delivered again after the delay. */
    record Retry(Lease lease, long delay, String error) implements Settlement {

        public Retry(Lease lease, long delay) {
            this(lease, delay, "");
        }
    }

    /** Makes a dead letter. */
    record Bury(Lease lease, String error) implements Settlement {}

    /** Undoes a claim whose handler never began. {@code fresh} is the claim's. */
    record Release(Lease lease, boolean fresh) implements Settlement {}

    /** A settlement that the store had {@linkplain OpenTimeQuestion questions} about, with the answers. */
    record Answered(Settlement settlement, OpenTimeAnswers answers) implements Settlement {

        @Override
        public Lease lease() {
            return settlement.lease();
        }
    }

    /** A retry or a burial that must not give its stage up, since the next one's deadline cannot be worked out. */
    record KeepingStage(Settlement settlement) implements Settlement {

        @Override
        public Lease lease() {
            return settlement.lease();
        }
    }
}
