package io.github.sessiontimer.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SessionOrderTest {

    private final SessionOrder order = new SessionOrder(Duration.ofMinutes(1));

    @Test
    void waitingCallsHoldNoMoreThan64MiBOfPayloads() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        CompletableFuture<String> large = order.next("a", 64 << 20, () -> answer);

        assertThatThrownBy(order.next("b", 1, () -> completedFuture("b"))::join).hasMessageContaining("64 MiB");
        assertThat(order.next("c", 0, () -> completedFuture("c"))).isCompletedWithValue("c");

        answer.complete("a");
        assertThat(large).isCompletedWithValue("a");
        assertThat(order.next("b", 1, () -> completedFuture("b"))).isCompletedWithValue("b");
    }
}
