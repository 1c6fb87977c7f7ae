package io.github.sessiontimer.benchmarks.outboxsoak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OrderCheckTest {

    private static final long SECOND = 1_000_000;
    private static final Shops.HandlerStart ON_TIME = new Shops.HandlerStart(7, "o", 1, 3 * SECOND, 3 * SECOND);
    private static final Shops.HandlerStart LATE = new Shops.HandlerStart(7, "o", 1, 3 * SECOND, 9 * SECOND);

    @Test
    void findsEachBrokenPromise() {
        assertThat(check("open", 0)).singleElement().asString().startsWith("Unpaid");
        assertThat(OrderCheck.violations(Map.of(), List.of(ON_TIME), List.of()))
                .singleElement()
                .asString()
                .contains("rolled back");
        assertThat(check("cancelled", 4, new Shops.HandlerStart(7, "o", 1, SECOND, SECOND)))
                .singleElement()
                .asString()
                .startsWith("Early");
        assertThat(check("cancelled", 4, ON_TIME, LATE))
                .singleElement()
                .asString()
                .contains("second first attempt");
        assertThat(check("paid", 2, ON_TIME)).singleElement().asString().contains("after the payment");
        assertThat(check("paid", 4, LATE)).singleElement().asString().contains("after the payment");
    }

    @Test
    void acceptsAPaymentThatMayHaveComeAfterTheClaim() {
        assertThat(check("paid", 3, ON_TIME)).isEmpty();
        assertThat(OrderCheck.violations(
                        Map.of("o", new Orders.Order("paid", 0, 4 * SECOND)),
                        List.of(LATE),
                        List.of(new Shops.Freeze(7, 3 * SECOND, 9 * SECOND))))
                .isEmpty();
    }

    private static List<String> check(String state, long changedAtSecond, Shops.HandlerStart... starts) {
        return OrderCheck.violations(
                Map.of("o", new Orders.Order(state, 0, changedAtSecond * SECOND)), List.of(starts), List.of());
    }
}
