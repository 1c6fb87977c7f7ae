package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HangingResolverTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    private final AtomicBoolean hanging = new AtomicBoolean();
    private final CompletableFuture<Boolean> release = new CompletableFuture<>();

    private BusinessHours resolve(String name) {
        if (name.equals("acme") && hanging.get()) {
            release.join();
        }
        BusinessHours.Builder always = BusinessHours.in(ZoneOffset.UTC);
        for (DayOfWeek day : DayOfWeek.values()) {
            always.open(day, LocalTime.MIDNIGHT, LocalTime.NOON).open(day, LocalTime.NOON, LocalTime.MIDNIGHT);
        }
        return always.build();
    }

    @Test
    void oneTenantsResolverHoldsUpNeitherItsCommitNorOtherTimeouts() {
        try (Shop shop = Shop.Site.of(Database.H2, redis.port()).open("command-timeout=2s")) {
            shop.context.getBeanFactory().registerSingleton("tenants", (BusinessHoursResolver) this::resolve);
            shop.order.start("acme's");
            shop.inTransaction(() -> {
                shop.timers
                        .change("acme's")
                        .start(
                                "order",
                                defaults().restart().timeout(Duration.ZERO).hours("acme"))
                        .applyInTransaction();
                hanging.set(true);
            });
            assertThat(shop.order.fireNow("acme's")).isTrue();

            for (int i = 0; i < 50; i++) {
                shop.commit(
                        "other " + i,
                        change -> change.start(
                                "order", defaults().timeout(Duration.ZERO).hours("globex")));
            }

            shop.awaitTimeouts(50);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).doesNotContain("acme's");
            release.complete(true);
            shop.awaitTimeouts(51);
            shop.awaitEmptyOutbox();
        } finally {
            release.complete(true);
        }
    }
}
