package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.spring.Delivery;
import io.github.sessiontimer.internal.spring.Settings;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** {@link PollerHealth} in the types of Spring Boot 4. */
public final class Boot4HealthIndicator implements HealthIndicator {

    private final Delivery delivery;
    private final Settings settings;

    public Boot4HealthIndicator(Delivery delivery, Settings settings) {
        this.delivery = delivery;
        this.settings = settings;
    }

    @Override
    public Health health() {
        PollerHealth poller = PollerHealth.of(delivery, settings);
        return (poller.up() ? Health.up() : Health.down())
                .withDetails(poller.details())
                .build();
    }
}
