package io.github.sessiontimer.autoconfigure;

import static io.github.sessiontimer.autoconfigure.Runners.onRedis;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.springframework.context.support.DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/** A checkpoint of the JVM stops the context, and fails if a socket or a selector is still open. */
class StoppedContextTest {

    private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingStaysOpenAfterAStopAndAllWorksAfterAStart(boolean underSentinel) {
        try (RedisTopology redis = underSentinel ? RedisSentinel.start() : RedisServer.start()) {
            RedisServer primary = redis.primaries().get(0);
            host(redis).withBean(Heard.class).run(context -> {
                SessionTimerService timers = context.getBean(SessionTimerService.class);
                await().atMost(ofSeconds(30)).until(() -> listensToHints(primary));
                List<CompletableFuture<StartResult>> underWay = IntStream.range(0, 2000)
                        .mapToObj(n -> timers.async().start("chat" + n).toCompletableFuture())
                        .toList();

                context.stop();

                assertThat(connections(primary)).isEmpty();
                assertNoEventLoopRuns();
                assertThat(underWay).map(CompletableFuture::join).containsOnly(StartResult.STARTED);

                assertThat(timers.stop("chat0")).isEqualTo(StopResult.STOPPED);
                assertNoEventLoopRuns();
                assertThat(connections(primary)).isEmpty();

                context.start();

                await().atMost(ofSeconds(30)).until(() -> listensToHints(primary));
                timers.start("short", ofMillis(100));
                assertThat(context.getBean(Heard.class).next().sessionId()).isEqualTo("short");
            });
        }
    }

    @Test
    void aStopDuringAnOutageEndsTheAttemptsToReconnect() {
        try (RedisServer redis = RedisServer.start()) {
            host(redis)
                    .withPropertyValues("session-timer.command-timeout=5s")
                    .withBean(Heard.class)
                    .run(context -> {
                        SessionTimerService timers = context.getBean(SessionTimerService.class);
                        redis.kill();
                        assertThat(catchThrowable(() -> timers.start("refused")))
                                .isInstanceOf(TimerStoreUnavailableException.class);

                        context.stop();

                        assertNoEventLoopRuns();
                        redis.restart();
                        assertThat(timers.start("while stopped")).isEqualTo(StartResult.STARTED);
                    });
        }
    }

    record StartsOnDestroy(SessionTimerService timers) implements DisposableBean {
        @Override
        public void destroy() {
            timers.start("last");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBeanCanStartATimerAsItIsDestroyed(boolean stoppedFirst) {
        try (RedisServer redis = RedisServer.start()) {
            host(redis).withBean(StartsOnDestroy.class).run(context -> {
                if (stoppedFirst) {
                    context.stop();
                }
            });

            assertNoEventLoopRuns();
            host(redis)
                    .run(context -> assertThat(
                                    context.getBean(SessionTimerService.class).status("last"))
                            .isPresent());
        }
    }

    /** Spring takes that checkpoint where the lifecycle processor begins. This one only looks at Redis instead. */
    @Test
    void nothingIsOpenAtACheckpointOnRefresh() {
        try (RedisServer redis = RedisServer.start()) {
            DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor() {
                @Override
                public void onRefresh() {
                    assertThat(connections(redis)).isEmpty();
                    super.onRefresh();
                }
            };
            SpringProperties.setProperty(CHECKPOINT_PROPERTY_NAME, "onRefresh");
            host(redis)
                    .withBean("lifecycleProcessor", DefaultLifecycleProcessor.class, () -> processor)
                    .withBean(Heard.class)
                    .run(context -> await().atMost(ofSeconds(30)).until(() -> listensToHints(redis)));
        } finally {
            SpringProperties.setProperty(CHECKPOINT_PROPERTY_NAME, null);
        }
    }

    private static ApplicationContextRunner host(RedisTopology redis) {
        return onRedis(redis.properties().entrySet().stream()
                        .map(property -> property.getKey() + "=" + property.getValue())
                        .toArray(String[]::new))
                .withPropertyValues("spring.data.redis.client-name=chat", "session-timer.poll-interval=1m");
    }

    private static boolean listensToHints(RedisServer redis) {
        return !redis.admin().pubsubChannels("session-timer:*").isEmpty();
    }

    private static List<String> connections(RedisServer redis) {
        // Redis lists a client that has hung up until the end of the round in which it reads that.
        redis.admin().ping();
        return redis.admin()
                .clientList()
                .lines()
                .filter(client -> client.contains(" name=chat "))
                .toList();
    }

    /** Longer than the pause of any work in the background that might start one again. */
    private void assertNoEventLoopRuns() {
        await().atMost(ofSeconds(30))
                .during(ofMillis(700))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !threadsBefore.contains(thread))
                        .map(Thread::getName)
                        .noneMatch(name -> name.startsWith("session-timer-lettuce")));
    }
}
