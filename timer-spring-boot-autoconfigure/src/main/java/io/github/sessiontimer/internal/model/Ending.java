package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.OptionalLong;

/** How a delivery has ended in its instance. What is random comes drawn, so that the model stays a function. */
public sealed interface Ending {

    /** The handler has returned. {@code jitter} is added to the next stage's deadline. */
    record Handled(long jitter) implements Ending {}

    record Snoozed(long delay) implements Ending {}

    /**
     * The handler has failed.
     *
     * @param permanent whether it has asked for no retry
     * @param chosenDelay the wait that it has asked for, instead of the backoff
     * @param draw a random number from 0 to 1, for the jitter of the wait
     */
    record Failed(String error, boolean permanent, OptionalLong chosenDelay, double draw) implements Ending {

        /** Returns the wait before a retry, after so many earlier failures. */
        public long delay(TimerDefinition.Retry retry, int earlierFailures) {
            return retry.addJitter(chosenDelay.orElse(retry.backoffAfter(earlierFailures)), draw);
        }
    }

    /** The first delivery came so late that {@code overdue.action} applies, and no handler has seen it. */
    record Overdue(long jitter) implements Ending {}

    /** A later occurrence of its stage is due already, and no handler has seen this delivery. */
    record Missed() implements Ending {}

    /** It goes back without using an attempt. {@code interrupted} says that a handler may have done part of its work. */
    record Released(boolean interrupted) implements Ending {}

    /** Another ending could not be applied, as the timer's calendar cannot be found. */
    record WithoutCalendar(Ending wanted, String error, double draw) implements Ending {

        /** Another instance may know the calendar, so this is a failure with retries. */
        public Failed asFailure() {
            return wanted instanceof Failed own
                    ? new Failed(
                            error + " The stage had failed with: " + own.error, own.permanent, own.chosenDelay, draw)
                    : new Failed(error, false, OptionalLong.empty(), draw);
        }
    }
}
