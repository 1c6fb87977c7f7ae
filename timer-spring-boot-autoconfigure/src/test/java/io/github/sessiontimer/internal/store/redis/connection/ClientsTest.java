package io.github.sessiontimer.internal.store.redis.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ClientsTest {

    @Test
    void aCloseLeavesNothingOfTheConnectionsThatWereJustBeingOpened() {
        try (RedisServer redis = RedisServer.start()) {
            String before = redis.info("connected_clients");
            Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
            RedisURI uri = redis.uri();
            for (int i = 0; i < 40; i++) {
                Clients clients = new Clients(new ClientSettings(RedisEndpoint.of(uri), Duration.ofSeconds(10)));
                List<CompletableFuture<?>> opening = List.of(clients.connect(uri), clients.connectPubSub(uri));
                LockSupport.parkNanos(i * 50_000L);
                clients.close();
                await().pollDelay(Duration.ZERO).until(() -> opening.stream().allMatch(CompletableFuture::isDone));
            }

            await().untilAsserted(
                            () -> assertThat(redis.info("connected_clients")).isEqualTo(before));
            await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread ->
                            thread.getName().startsWith("session-timer-") && !threadsBefore.contains(thread)));
        }
    }
}
