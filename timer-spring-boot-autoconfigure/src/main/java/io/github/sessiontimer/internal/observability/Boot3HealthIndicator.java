package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;

/** {@link PollerHealth} in the types of Spring Boot 3.5. */
public final class Boot3HealthIndicator implements HealthIndicator {

    private final EngineLifecycle lifecycle;
    private final Settings settings;

    public Boot3HealthIndicator(EngineLifecycle lifecycle, Settings settings) {
        this.lifecycle = lifecycle;
        this.settings = settings;
    }

    @Override
    public Health health() {
        PollerHealth poller = PollerHealth.of(lifecycle, settings);
        return (poller.up() ? Health.up() : Health.down())
                .withDetails(poller.details())
                .build();
    }
}
