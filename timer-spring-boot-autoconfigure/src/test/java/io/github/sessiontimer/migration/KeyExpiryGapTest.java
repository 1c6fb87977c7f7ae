package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.KeyExpiryTest.NOTIFYING;
import static io.github.sessiontimer.migration.KeyExpiryTest.ORDERS;
import static io.github.sessiontimer.migration.KeyExpiryTest.expire;
import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;

@SuppressWarnings("try") // An instance works by being there.
class KeyExpiryGapTest {

    private final Events events = new Events();

    /** Waits until all up to now is known to be heard or in a gap, and every gap has been reported. */
    private static void awaitAccounted(RedisServer server) {
        long now = Micros.of(Instant.now());
        RedisCommands<String, String> redis = server.admin();
        eventually(() -> {
            assertThat(redis.keys("*:order:heard")).hasSize(1);
            Map<String, String> watermark =
                    redis.hgetall(redis.keys("*:order:heard").get(0));
            assertThat(Long.parseLong(watermark.get("heard"))).isGreaterThan(now);
            assertThat(watermark).doesNotContainKey("gap-to");
        });
    }

    @Test
    void aRestartOfAllInstancesIsOneGapAroundTheMissedKeyToldAgainIfItsListenerFails() {
        events.gapHandler = gap -> {
            if (events.gaps.size() == 1) {
                throw new IllegalStateException("down");
            }
        };
        try (RedisServer server = RedisServer.start(NOTIFYING)) {
            Instance before = new Instance(server, events, ORDERS);
            Instant listening = Instant.now();
            before.close();
            Instant missed = Instant.now();
            expire(server.admin(), "order:missed");

            try (Instance one = new Instance(server, events, ORDERS)) {
                try (Instance two = new Instance(server, events, ORDERS)) {
                    awaitAccounted(server);
                }

                assertThat(events.gaps).hasSize(2).allSatisfy(gap -> {
                    assertThat(gap.timer()).isEqualTo("order");
                    assertThat(gap.from()).isBetween(listening, missed);
                    assertThat(gap.to()).isAfter(missed);
                });
                assertThat(events.gaps.stream().map(KeyExpiryGapEvent::to).distinct())
                        .hasSize(1);
                assertThat(events.timeouts).isEmpty();
            }
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aGapIsLoggedOnceAndKeptForAnInstanceThatIsReadyAndListens(CapturedOutput log) {
        Consumer<GenericApplicationContext> starting = context -> {
            context.registerBean("springApplicationArguments", Object.class);
            context.registerBean(Events.class, () -> events);
        };
        try (RedisServer server = RedisServer.start(NOTIFYING)) {
            new Instance(server, events, ORDERS).close();
            try (Instance deaf = new Instance(server, context -> {}, ORDERS);
                    Instance late = new Instance(server, starting, ORDERS)) {
                String key = server.admin().keys("*:order:heard").get(0);
                eventually(() -> assertThat(log.getAll()).contains("as nobody heard them"));
                long roundsLater = Micros.of(Instant.now().plusSeconds(2));
                eventually(() -> assertThat(Long.parseLong(server.admin().hget(key, "heard")))
                        .isGreaterThan(roundsLater));
                assertThat(server.admin().hgetall(key)).containsKey("gap-to").doesNotContainKey("owner");
                assertThat(events.gaps).isEmpty();

                late.announceReady();

                awaitAccounted(server);
                assertThat(events.gaps).hasSize(1);
                assertThat(log.getAll()).containsOnlyOnce("as nobody heard them");
            }
        }
    }

    @Test
    void aMulticasterThatHidesFailuresDoesNotLoseAGap() {
        events.gapHandler = gap -> {
            if (events.gaps.size() == 1) {
                throw new IllegalStateException("down");
            }
        };
        Consumer<GenericApplicationContext> hiding = context -> {
            SimpleApplicationEventMulticaster multicaster =
                    new SimpleApplicationEventMulticaster(context.getBeanFactory());
            multicaster.setTaskExecutor(new SimpleAsyncTaskExecutor());
            multicaster.setErrorHandler(failure -> {});
            context.getBeanFactory().registerSingleton("applicationEventMulticaster", multicaster);
            context.registerBean(Events.class, () -> events);
        };
        try (RedisServer server = RedisServer.start(NOTIFYING)) {
            new Instance(server, events, ORDERS).close();
            try (Instance instance = new Instance(server, hiding, ORDERS)) {
                awaitAccounted(server);
                assertThat(events.gaps).hasSize(2);
            }
        }
    }

    static class Careless {

        @Async
        @EventListener
        void later(KeyExpiryGapEvent gap) {}

        @EventListener(defaultExecution = false)
        void inTransaction(KeyExpiryGapEvent gap) {}
    }

    @Test
    void listenersThatWouldLoseAGapFailStartUp() {
        try (RedisServer server = RedisServer.start(NOTIFYING)) {
            assertThatException()
                    .isThrownBy(() -> new Instance(server, context -> context.registerBean(Careless.class), ORDERS))
                    .withMessageContaining("later is @Async: its gaps")
                    .withMessageContaining("inTransaction waits for a transaction");
        }
    }

    @Test
    void thereIsNoGapWhileAnyInstanceListens() {
        try (RedisServer server = RedisServer.start(NOTIFYING);
                FaultProxy proxy = FaultProxy.to(server)) {
            Instance leaving = new Instance(server, events, ORDERS);
            try (Instance flaky = new Instance(proxy.uri(), events, ORDERS)) {
                leaving.close();
                expire(server.admin(), "order:1");
                try (Instance steady = new Instance(server, events, ORDERS)) {
                    awaitAccounted(server);
                    proxy.resetSubscriptions();
                    expire(server.admin(), "order:2");
                    awaitAccounted(server);
                    eventually(() -> assertThat(events.sessions()).containsExactly("1", "2"));
                }
            }
            assertThat(events.gaps).isEmpty();
        }
    }

    @Test
    void aRedisThatComesBackEmptyAndWithoutTheSettingIsAGapAndIsSetUpAgain() {
        try (RedisServer server = RedisServer.start();
                Instance instance =
                        new Instance(server, events, ORDERS, "timers.order.key-expiry.configure-redis=true")) {
            awaitAccounted(server);
            server.kill();
            Instant down = Instant.now();
            server.restart();

            eventually(() -> assertThat(events.gaps).hasSize(1));
            assertThat(down)
                    .isBetween(events.gaps.peek().from(), events.gaps.peek().to());
            expire(server.admin(), "order:1");
            eventually(() -> assertThat(events.sessions()).containsExactly("1"));
        }
    }

    @Test
    void aSubscriptionThatHasGoneSilentIsReplacedAndIsAGap() {
        try (RedisServer server = RedisServer.start(NOTIFYING);
                FaultProxy proxy = FaultProxy.to(server);
                Instance instance = new Instance(proxy.uri(), events, ORDERS, "command-timeout=1s")) {
            awaitAccounted(server);
            proxy.silenceSubscriptions();
            Instant silent = Instant.now();

            eventually(() ->
                    assertThat(events.gaps).anySatisfy(gap -> assertThat(silent).isBetween(gap.from(), gap.to())));
            expire(server.admin(), "order:1");
            eventually(() -> assertThat(events.sessions()).containsExactly("1"));
        }
    }

    @Test
    void onAClusterItFollowsAFailoverAndReportsTheTimeThatTook() {
        try (RedisCluster cluster = RedisCluster.start(1, NOTIFYING);
                Instance instance = new Instance(cluster, events, ORDERS)) {
            RedisServer successor = cluster.failOver(cluster.ownerOf(RedisCluster.slotOf("order:1")));

            eventually(() -> assertThat(events.gaps).isNotEmpty());
            expire(successor.admin(), "order:1");
            eventually(() -> assertThat(events.sessions()).containsExactly("1"));
        }
    }
}
