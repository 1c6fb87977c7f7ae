package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whether a stop is the handler's own depends on who has written its row, and not on who applies it. */
class HandlersStopsTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    private final Shop.Site site = Shop.Site.of(Database.H2, redis.port());

    @Test
    void anotherRequestsStopEndsTheDeliveryThoughTheHandlersCommitAppliesIt() {
        try (Shop shop = site.open(Shop.NO_RELAY)) {
            CompletableFuture<StopResult> whatWasLeft = new CompletableFuture<>();
            shop.orderHandler = event -> {
                CompletableFuture.runAsync(() -> shop.commitAndLose("s", change -> change.stop("order")))
                        .join();
                shop.database.heal();
                shop.commit("s", change -> change.start("default"));
                whatWasLeft.complete(shop.order.stop("s"));
            };

            shop.order.start("s", Duration.ZERO);

            assertThat(whatWasLeft).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(StopResult.NOT_FOUND);
        }
    }

    @Test
    void aHandlerThatFailsAfterItsOwnStopIsRetriedThoughTheRelayHasAppliedThat() {
        try (Shop shop = site.open()) {
            shop.orderHandler = event -> {
                if (event.attempt() == 1) {
                    shop.commitAndLose("s", change -> change.stop("order"));
                    shop.database.heal();
                    shop.awaitEmptyOutbox();
                    throw new IllegalStateException("Failed by the test");
                }
            };

            shop.order.start("s", Duration.ZERO);

            shop.awaitTimeouts(2);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::attempt).containsExactly(1, 2);
        }
    }
}
