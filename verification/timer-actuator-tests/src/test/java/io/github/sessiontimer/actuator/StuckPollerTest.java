package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StuckPollerTest {

    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private final Semaphore gate = new Semaphore(1);

    private volatile CompletableFuture<Void> pollsGoThrough = CompletableFuture.completedFuture(null);

    @Test
    void healthIsDownWhileThePollerIsStuck() throws Exception {
        try (Host host = startHost()) {
            gate.acquire();
            try {
                awaitDown(host, "stuck");
            } finally {
                gate.release();
            }
            await().atMost(MAX_WAIT).until(() -> host.get("health").status() == 200);
        }
    }

    @Test
    void healthIsDownWhileThePollerTurnsButDeliversNothingThatIsDue() throws Exception {
        try (Host host = startHost()) {
            pollsGoThrough = new CompletableFuture<>();
            host.timer("default").start("due", Duration.ZERO);
            try {
                awaitDown(host, "behind");
            } finally {
                pollsGoThrough.complete(null);
            }
            await().atMost(MAX_WAIT).until(() -> host.get("health").status() == 200);
            await().atMost(MAX_WAIT).until(() -> host.application().handled.contains("due"));
        }
    }

    private static void awaitDown(Host host, String state) {
        await().atMost(MAX_WAIT).untilAsserted(() -> {
            var health = host.get("health");
            assertThat(health.status()).isEqualTo(503);
            assertThat(health.at("components.sessionTimer.details.poller")).isEqualTo(state);
        });
    }

    private Host startHost() throws Exception {
        return new Host(Host.builder(Map.of())
                .properties(
                        "spring.main.lazy-initialization=true",
                        "session-timer.store=memory",
                        "session-timer.poll-interval=100ms",
                        "session-timer.lease=1s")
                .initializers(context -> context.getBeanFactory().registerSingleton("store", gatedStore()))
                .run());
    }

    /** A store that can hold up polls, and blocks the poller's thread while the gate is shut, as no real one may. */
    private TimerStore gatedStore() {
        TimerStore store = new MemoryTimerStore("chat", InstantSource.system());
        return (TimerStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TimerStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("lookAhead")) {
                        gate.acquire();
                        gate.release();
                    }
                    if (arguments != null && arguments[0] instanceof Poll poll) {
                        return pollsGoThrough.thenCompose(open -> store.poll(poll));
                    }
                    return method.invoke(store, arguments);
                });
    }
}
