package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.pause;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.testing.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@FaultTest
class FrozenRedisTest {

    /** The lease is longer than the test waits, so a claim that nobody received would fail it. */
    @ParameterizedTest
    @ValueSource(strings = {"shards=1", "shards=16", "ordered=true"})
    void whatFallsDueWhileRedisIsFrozenArrivesAfterwardsAsAFirstAttempt(String setting) {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with(setting, "lease=10m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            Instance handling = service.with("command-timeout=2s").start().connected();
            timers.start("first", ofMillis(0));
            service.awaitTimeout("first");
            List<String> sessions =
                    IntStream.range(0, 400).mapToObj(n -> "s" + n).toList();
            IntStream.range(0, 400)
                    .mapToObj(n -> timers.async()
                            .start(sessions.get(n), ofMillis(500 + 10L * n))
                            .toCompletableFuture())
                    .toList()
                    .forEach(start -> start.join());
            service.awaitTimeout("s10");

            redis.freeze();
            pause(ofSeconds(3));
            redis.thaw();

            await().until(() -> service.sessionsHeard().containsAll(sessions));
            await().until(() -> retrying(handling.timers()::count) == 0);
            assertThat(sessions)
                    .allSatisfy(id -> assertThat(service.heard(id))
                            .map(Service.Heard::attempt)
                            .containsExactly(1));
        }
    }
}
