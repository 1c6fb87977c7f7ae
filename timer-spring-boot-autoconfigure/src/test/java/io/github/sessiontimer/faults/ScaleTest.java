package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.autoconfigure.SessionTimerMetricsAutoConfiguration;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Many timers, many shards and large payloads. */
@FaultTest
class ScaleTest {

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @Test
    void eightyIdleTimersWithMetricsCostAtMostTwoScriptsASecondForEachShard() {
        host(80, 4)
                .withConfiguration(AutoConfigurations.of(SessionTimerMetricsAutoConfiguration.class))
                .withBean(MeterRegistry.class, SimpleMeterRegistry::new)
                .withBean(Instance.Listener.class, () -> new Instance.Listener(event -> {}))
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    IntStream.range(0, 8).forEach(n -> timers.timer("t79").start("s" + n));
                    var pending = context.getBean(MeterRegistry.class)
                            .get("session.timer.pending")
                            .tag("timer", "t79")
                            .gauge();
                    await().until(() -> pending.value() == 8);
                    long began = System.nanoTime();
                    long before = scriptsRun();

                    await().until(() -> scriptsRun() - before > 4 * 2 * 4);

                    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(ofSeconds(4));
                });
    }

    /** A round of polls over all timers and shards would be 25,600 scripts. */
    @Test
    void aHundredTimersOn256ShardsAreDeliveredWithPollsOnlyWhereSomethingIsDue() {
        try (Service service = Service.on(redis).with("shards=256", "poll-interval=1m")) {
            IntStream.range(1, 100).forEach(n -> service.with("timers.t" + n + ".timeout=1h"));
            SessionTimerService timers = service.start().connected().timers();
            long before = scriptsRun();

            IntStream.range(0, 300)
                    .forEach(n -> timers.timer("t" + (1 + n % 99)).start("s" + n, ofMillis(100)));

            await().until(() -> service.sessionsHeard().size() == 300);
            assertThat(scriptsRun() - before).isLessThan(3000);
        }
    }

    @Test
    void tooManyTimersForTheShardsAreRefusedAtStartUp() {
        host(32, 1024)
                .run(context -> Runners.assertRefused(context)
                        .contains("33 timers", "1024 shards", "limit is 32768", "at most 32 timers"));
    }

    @Test
    void aBacklogOfLargePayloadsOn256ShardsFitsASmallHeap() {
        try (Service service = Service.on(redis).with("shards=256")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            StartOptions large = StartOptions.defaults().timeout(Duration.ZERO).payload(new byte[256 << 10]);
            IntStream.range(0, 600).forEach(n -> timers.start("s" + n, large));

            JavaProcess process = service.startProcess(
                    JavaProcess.of(InstanceProcess.class).jvmOptions("-Xmx64m", "-XX:+ExitOnOutOfMemoryError"));

            await().atMost(ofMinutes(3)).until(() -> !process.isAlive() || timers.count() == 0);
            assertThat(process.isAlive()).as("%s", process).isTrue();
            await().untilAsserted(() -> assertThat(process.lines())
                    .noneMatch(line -> line.contains("OutOfMemoryError"))
                    .filteredOn(line -> line.startsWith("began "))
                    .hasSize(600));
        }
    }

    private ApplicationContextRunner host(int timers, int shards) {
        return Runners.onRedis("spring.data.redis.host=" + redis.host(), "spring.data.redis.port=" + redis.port())
                .withPropertyValues("session-timer.shards=" + shards)
                .withPropertyValues(IntStream.range(0, timers)
                        .mapToObj(n -> "session-timer.timers.t" + n + ".timeout=1h")
                        .toArray(String[]::new));
    }

    private long scriptsRun() {
        return Pattern.compile("cmdstat_eval\\w*:calls=(\\d+)")
                .matcher(redis.admin().info("commandstats"))
                .results()
                .mapToLong(calls -> Long.parseLong(calls.group(1)))
                .sum();
    }
}
