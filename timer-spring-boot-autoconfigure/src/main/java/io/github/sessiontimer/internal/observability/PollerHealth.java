package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import java.time.Duration;
import java.util.Map;

/**
 * Whether this instance's poller is stuck or behind by its own fault, which a restart would cure. An outage of Redis
 * and busy workers do not count, since a restart would cure neither.
 */
public record PollerHealth(boolean up, Map<String, String> details) {

    public static PollerHealth of(EngineLifecycle lifecycle, Settings settings) {
        Duration age = lifecycle.pollAge().orElse(null);
        if (age == null) {
            return new PollerHealth(true, Map.of("poller", "stopped"));
        }
        // The longest sleep, and then the time in which other instances take over what this one holds.
        Duration limit = settings.pollInterval().plus(settings.lease());
        if (age.compareTo(limit) > 0) {
            return turned(false, "stuck", age);
        }
        boolean behind = lifecycle.behindFor().orElse(Duration.ZERO).compareTo(limit) > 0;
        return behind ? turned(false, "behind", age) : turned(true, "running", age);
    }

    private static PollerHealth turned(boolean up, String state, Duration age) {
        return new PollerHealth(up, Map.of("poller", state, "lastTurn", age.toMillis() + " ms ago"));
    }
}
