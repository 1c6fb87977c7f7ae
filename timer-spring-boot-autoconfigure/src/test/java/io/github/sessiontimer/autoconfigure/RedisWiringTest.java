package io.github.sessiontimer.autoconfigure;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static io.github.sessiontimer.autoconfigure.Runners.onRedis;
import static io.github.sessiontimer.autoconfigure.Runners.timersOnly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerConnectionFactory;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.scheduling.TaskScheduler;

class RedisWiringTest {

    private static final RedisServer redis = RedisServer.start("user timers on >secret ~* &* +@all");

    private final ApplicationContextRunner host =
            onRedis("spring.data.redis.host=" + redis.host(), "spring.data.redis.port=" + redis.port());

    @BeforeEach
    void emptyRedis() {
        redis.admin().flushall();
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    @Test
    void aStartedTimerFiresAndAStoppedOneDoesNot() {
        host.withBean(Heard.class)
                .withPropertyValues("spring.application.name=chat")
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    assertThat(timers.start("answered")).isEqualTo(StartResult.STARTED);
                    assertThat(timers.start("answered")).isEqualTo(StartResult.ALREADY_RUNNING);
                    assertThat(timers.stop("answered")).isEqualTo(StopResult.STOPPED);
                    timers.start(
                            "idle",
                            StartOptions.defaults()
                                    .timeout(Duration.ofMillis(50))
                                    .payload("note")
                                    .sequence(7));

                    SessionTimeoutEvent event = context.getBean(Heard.class).next();
                    assertThat(List.of(event.sessionId(), event.timer(), event.stage()))
                            .containsExactly("idle", "default", "timeout");
                    assertThat(event.attempt()).isEqualTo(1);
                    assertThat(event.sequence()).hasValue(7);
                    assertThat(event.payload(String.class)).isEqualTo("note");
                    await().until(() -> timers.status("idle").isEmpty());
                    assertThat(timers.count()).isZero();
                    assertThat(redis.admin().keys("*"))
                            .isNotEmpty()
                            .allMatch(key -> key.startsWith("session-timer:chat:"));
                });
    }

    @Test
    void usesTheApplicationsUserDatabaseAndClientName() {
        host.withPropertyValues(
                        "spring.data.redis.username=timers",
                        "spring.data.redis.password=secret",
                        "spring.data.redis.database=3",
                        "spring.data.redis.client-name=chat-1")
                .run(context -> {
                    context.getBean(SessionTimerService.class).start("a");
                    assertThat(redis.info("db3")).startsWith("keys=");
                    assertThat(redis.info("db0")).isEmpty();
                    assertThat(redis.admin().clientList().lines().filter(client -> client.contains("name=chat-1")))
                            .isNotEmpty()
                            .allMatch(client -> client.contains("user=timers"));
                });
    }

    @Test
    void addsNoBeanThatWouldSwitchOffOneOfTheApplicationsAndLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        host.withBean(Heard.class).run(context -> {
            context.getBean(SessionTimerService.class)
                    .async()
                    .start("a", Duration.ZERO)
                    .toCompletableFuture()
                    .join();
            context.getBean(Heard.class).next();
            for (Class<?> type : List.of(
                    Executor.class,
                    TaskScheduler.class,
                    RedisConnectionFactory.class,
                    StringRedisTemplate.class,
                    RedisMessageListenerContainer.class)) {
                assertThat(context.getBeanNamesForType(type)).noneMatch(name -> name.startsWith("sessionTimer"));
            }
        });
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(
                        thread -> !before.contains(thread) && !thread.getName().startsWith("awaitility"))
                .map(Thread::getName)
                .noneMatch(name -> name.matches("(?i).*(timer|lettuce|pool).*")));
    }

    @Test
    void startsWhileRedisIsDownAndDeliversOnceItIsBack() {
        try (RedisServer late = RedisServer.start(RedisServer.DURABLE)) {
            ApplicationContextRunner onLate = host.withPropertyValues("spring.data.redis.port=" + late.port());
            onLate.run(context -> context.getBean(SessionTimerService.class).start("waiting", Duration.ZERO));
            late.kill();

            onLate.withBean(Heard.class)
                    .withPropertyValues("session-timer.command-timeout=500ms")
                    .run(context -> {
                        SessionTimerService timers = context.getBean(SessionTimerService.class);
                        assertThatExceptionOfType(TimerStoreUnavailableException.class)
                                .isThrownBy(() -> timers.start("refused"))
                                .matches(failure -> !failure.mayHaveHappened());
                        late.restart();
                        assertThat(context.getBean(Heard.class).next().sessionId())
                                .isEqualTo("waiting");
                    });
        }
    }

    @Test
    void anotherShardCountThanRedisHoldsFailsStartUp() {
        host.run(context -> context.getBean(SessionTimerService.class).start("a"));
        host.withPropertyValues("session-timer.shards=4")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("shards"));
    }

    static class Failing {
        @EventListener
        void on(SessionTimeoutEvent event) {
            throw new IllegalStateException("no");
        }
    }

    @Test
    void pagesOfDeadLettersRunThroughAllShards() {
        List<String> ids = IntStream.range(0, 120).mapToObj(i -> "s" + i).toList();
        host.withBean(Failing.class)
                .withPropertyValues("session-timer.shards=7", "session-timer.retry.max-attempts=1")
                .run(context -> {
                    SessionTimerAdmin admin = context.getBean(SessionTimerAdmin.class);
                    ids.forEach(id -> context.getBean(SessionTimerService.class).start(id, Duration.ZERO));
                    await().atMost(Duration.ofSeconds(30))
                            .until(() -> admin.deadLetters("default", 2).size() == 20);

                    List<String> listed = new ArrayList<>();
                    for (int page = 0; page < 4; page++) {
                        admin.deadLetters("default", page).forEach(letter -> listed.add(letter.sessionId()));
                    }
                    assertThat(listed).containsExactlyInAnyOrderElementsOf(ids);
                    assertThat(admin.deadLetters("default", Integer.MAX_VALUE)).isEmpty();
                });
    }

    private static LettuceConnectionFactory factoryOf(int database) {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(redis.host(), redis.port());
        server.setDatabase(database);
        return new LettuceConnectionFactory(server);
    }

    static class MarkedFactory {
        @Bean(defaultCandidate = false)
        @SessionTimerConnectionFactory
        LettuceConnectionFactory forTimers() {
            return factoryOf(5);
        }
    }

    @Test
    void takesTheMarkedFactoryAndLeavesTheApplicationItsOwn() {
        host.withUserConfiguration(MarkedFactory.class).run(context -> {
            context.getBean(SessionTimerService.class).start("a");
            context.getBean(StringRedisTemplate.class).opsForValue().set("own", "value");
            assertThat(redis.info("db5")).startsWith("keys=");
            assertThat(redis.admin().keys("*")).containsExactly("own");
        });
    }

    static class FactoryThatPublishes {
        @Bean
        LettuceConnectionFactory factory(ApplicationEventPublisher events) {
            events.publishEvent("credentials fetched");
            return factoryOf(0);
        }
    }

    @Test
    void anEventPublishedWhileTheFactoryIsBuiltMakesNoCycle() {
        host.withUserConfiguration(FactoryThatPublishes.class)
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void anOrderedTimerOnAClusterAsksForOneShard() {
        onRedis("spring.data.redis.cluster.nodes=" + redis, "session-timer.timers.queue.ordered=true")
                .run(context -> assertRefused(context).contains("'queue'", "session-timer.shards to 1"));
    }

    @Test
    void severalFactoriesNeedAMark() {
        timersOnly()
                .withBean("cache", LettuceConnectionFactory.class, () -> factoryOf(1))
                .withBean("queue", LettuceConnectionFactory.class, () -> factoryOf(2))
                .run(context -> assertRefused(context).contains("cache", "queue", "@SessionTimerConnectionFactory"));
    }

    @Test
    void aFactoryOfAnotherClientIsRefusedWithAWayOutThatWorks() {
        RedisConnectionFactory other = (RedisConnectionFactory) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RedisConnectionFactory.class},
                (proxy, method, arguments) -> method.invoke("another client", arguments));
        ApplicationContextRunner withOther = timersOnly()
                .withPropertyValues("session-timer.command-timeout=20s")
                .withBean(RedisConnectionFactory.class, () -> other);

        withOther.run(context ->
                assertRefused(context).contains("spring.data.redis.client-type", "@SessionTimerConnectionFactory"));
        withOther
                .withUserConfiguration(MarkedFactory.class)
                .run(context -> assertThat(
                                context.getBean(SessionTimerService.class).start("a"))
                        .isEqualTo(StartResult.STARTED));
    }

    @Test
    void withoutAnyFactoryStartUpSaysWhatToAdd() {
        timersOnly()
                .run(context -> assertRefused(context).contains("no RedisConnectionFactory", "session-timer.store"));
    }
}
