package io.github.sessiontimer.benchmarks.soak.check;

import java.time.Duration;
import java.util.Map;

/**
 * What the checker must know of a run beside its history.
 *
 * @param lease the instances' setting, as is {@code shutdownTimeout}
 * @param tolerance how long a timeout may wait once no fault holds it back
 * @param secondStages for each timer that has two stages, the time from the first being handled to the second
 */
public record CheckSettings(
        Duration lease, Duration shutdownTimeout, Duration tolerance, Map<String, Duration> secondStages) {

    CheckSettings withoutBound() {
        return new CheckSettings(lease, shutdownTimeout, Duration.ofDays(365), secondStages);
    }

    static long micros(Duration duration) {
        return duration.toNanos() / 1000;
    }
}
