package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Deliveries held against their schedule. A timer that is still out counts as late by the time it has been waiting. */
final class Arrivals {

    private final Percentiles lateness;
    private final long delivered;
    private final long undelivered;

    /**
     * Fails if a timer came twice, or one came that is not in the schedule.
     *
     * @param scored how many of the schedule's timers, from its first, count towards lateness
     */
    Arrivals(Schedule schedule, long scored, List<HandlerCall> deliveries, long now) {
        double[] millis = new double[Math.toIntExact(schedule.count())];
        Arrays.setAll(millis, index -> (now - schedule.deadlineOf(index)) / 1e3);
        BitSet seen = new BitSet();
        for (HandlerCall delivery : deliveries) {
            long index = delivery.session() - schedule.first();
            if (index < 0 || index >= millis.length) {
                throw new IllegalStateException("Session " + delivery.session() + " timed out without being due");
            }
            if (seen.get((int) index)) {
                throw new IllegalStateException("Session " + delivery.session() + " timed out twice");
            }
            seen.set((int) index);
            millis[(int) index] = (delivery.at() - schedule.deadlineOf(index)) / 1e3;
        }
        lateness = new Percentiles(Arrays.copyOf(millis, (int) scored));
        delivered = seen.cardinality();
        undelivered = millis.length - delivered;
    }

    double latenessMillis(double percentile) {
        return lateness.at(percentile);
    }

    long undelivered() {
        return undelivered;
    }

    /** For timers with one deadline: those delivered, over the time from it to the last of them or to the limit. */
    double drainedPerSecond() {
        return delivered / (lateness.at(100) / 1e3);
    }
}
