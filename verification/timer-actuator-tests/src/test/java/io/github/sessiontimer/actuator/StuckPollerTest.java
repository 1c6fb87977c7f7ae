package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StuckPollerTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Semaphore gate = new Semaphore(1);

    @Test
    void healthIsDownWhileThePollerIsStuck() throws Exception {
        try (Host host = new Host(Host.builder(Map.of())
                .properties(
                        "spring.main.lazy-initialization=true",
                        "session-timer.store=memory",
                        "session-timer.poll-interval=100ms",
                        "session-timer.lease=1s")
                .initializers(context -> context.getBeanFactory().registerSingleton("store", gatedStore()))
                .run())) {
            gate.acquire();
            try {
                await().atMost(PATIENCE).until(() -> host.get("health").status() == 503);
                assertThat(host.get("health").at("components.sessionTimer.details.poller"))
                        .isEqualTo("stuck");
            } finally {
                gate.release();
            }
            await().atMost(PATIENCE).until(() -> host.get("health").status() == 200);
        }
    }

    /** A store that blocks the poller's thread while the gate is shut, as no real one may. */
    private TimerStore gatedStore() {
        TimerStore store = new MemoryTimerStore("chat", InstantSource.system());
        return (TimerStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TimerStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("lookAhead")) {
                        gate.acquire();
                        gate.release();
                    }
                    return method.invoke(store, arguments);
                });
    }
}
