package io.github.sessiontimer.benchmarks.replay;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.replay.ImpliedTimeouts.Timeout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The timeouts that came, held against those that the trace implies. */
record ReplayVerdict(
        List<Timeout> missing, List<Timeout> extra, List<Timeout> repeated, List<Timeout> early, Percentiles lateness) {

    /** A delivery, with how long after the timeout's place in the replay it came. */
    record Arrival(Timeout timeout, int instance, double latenessMillis) {}

    static ReplayVerdict of(List<Timeout> implied, List<Arrival> arrivals) {
        Set<Timeout> missing = new LinkedHashSet<>(implied);
        Set<Timeout> seen = new HashSet<>();
        List<Timeout> extra = new ArrayList<>();
        List<Timeout> repeated = new ArrayList<>();
        List<Timeout> early = new ArrayList<>();
        List<Arrival> expected = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            Timeout timeout = arrival.timeout();
            if (!seen.add(timeout)) {
                repeated.add(timeout);
            } else if (missing.remove(timeout)) {
                expected.add(arrival);
            } else {
                extra.add(timeout);
            }
            if (arrival.latenessMillis() < 0) {
                early.add(timeout);
            }
        }
        double[] lateness =
                expected.stream().mapToDouble(Arrival::latenessMillis).toArray();
        return new ReplayVerdict(List.copyOf(missing), extra, repeated, early, new Percentiles(lateness));
    }

    boolean isExact() {
        return missing.isEmpty() && extra.isEmpty() && repeated.isEmpty() && early.isEmpty();
    }
}
