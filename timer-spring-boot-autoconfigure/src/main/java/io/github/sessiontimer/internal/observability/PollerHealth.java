package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import java.time.Duration;
import java.util.Map;

/**
 * Whether this instance's poller is stuck, which a restart would cure. It never waits for Redis, so it turns through an
 * outage, which a restart would not cure.
 */
record PollerHealth(boolean up, Map<String, String> details) {

    static PollerHealth of(EngineLifecycle lifecycle, Settings settings) {
        // The longest sleep, and then the time in which other instances take over what this one holds.
        Duration limit = settings.pollInterval().plus(settings.lease());
        return lifecycle
                .pollAge()
                .map(age -> age.compareTo(limit) <= 0 ? turned(true, "running", age) : turned(false, "stuck", age))
                .orElseGet(() -> new PollerHealth(true, Map.of("poller", "stopped")));
    }

    private static PollerHealth turned(boolean up, String state, Duration age) {
        return new PollerHealth(up, Map.of("poller", state, "lastTurn", age.toMillis() + " ms ago"));
    }
}
