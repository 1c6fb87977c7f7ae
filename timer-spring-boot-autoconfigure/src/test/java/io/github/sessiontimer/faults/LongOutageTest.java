package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.pause;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@FaultTest
class LongOutageTest {

    @Test
    void halfAMinuteWithoutRedisUnderLoadIsSurvivedInASmallHeap() {
        try (RedisServer redis = RedisServer.start(RedisServer.DURABLE);
                Service service = Service.on(redis)) {
            Instance starter = service.startWithoutListener();
            JavaProcess process = service.with("command-timeout=2s")
                    .startProcess(JavaProcess.of(Load.class).jvmOptions("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"));
            process.awaitLine("loaded");
            starter.timers().start("due-in-the-outage", ofSeconds(25));

            int linesBefore = process.lines().size();
            redis.kill();
            // By now Lettuce's own back-off would have reached 30 s, and the next attempt would be far away.
            pause(ofSeconds(35));
            await().alias("more is refused than the heap could have kept")
                    .atMost(ofMinutes(3))
                    .until(() -> numbers(process.lines(), "refused MiB ").anyMatch(refused -> refused > 256));
            List<String> inOutage = process.lines().stream().skip(linesBefore).toList();
            assertThat(process.lines()).noneMatch(line -> line.startsWith("began"));
            redis.restart();
            long back = System.nanoTime();
            InstanceProcess.awaitHandler(process, "due-in-the-outage");
            Duration recovery = Duration.ofNanos(System.nanoTime() - back);

            List<Long> failedAfter =
                    numbers(inOutage, "failed after ms ").sorted().toList();
            long refusedMebibytes =
                    numbers(inOutage, "refused MiB ").max(Long::compare).orElseThrow();
            System.out.printf(
                    "Refused %d MiB; median failure after %d ms; recovery in %s%n",
                    refusedMebibytes, failedAfter.get(failedAfter.size() / 2), recovery);
            assertThat(failedAfter.get(failedAfter.size() / 2))
                    .as("well before the command timeout")
                    .isLessThan(1_000);
            assertThat(inOutage)
                    .filteredOn(line -> line.matches(".* (INFO|WARN|ERROR) .*"))
                    .singleElement()
                    .asString()
                    .contains("Redis is unavailable");
            assertThat(recovery).isLessThan(ofSeconds(5));
            process.awaitLine("Redis is available to timers again");
        }
    }

    private static Stream<Long> numbers(List<String> lines, String label) {
        return lines.stream()
                .filter(line -> line.startsWith(label))
                .map(line -> Long.valueOf(line.substring(label.length())));
    }

    /** Offers 10 MiB a second in calls that do not block, beside a thread that times calls that do. */
    static final class Load {

        private static final int PAYLOAD_BYTES = 10 << 10;

        public static void main(String[] args) {
            SessionTimerService timers = InstanceProcess.start().connected().timers();
            AtomicLong refusedBytes = new AtomicLong();
            new Thread(() -> offerLoad(timers, refusedBytes)).start();
            for (int successes = 0; ; pause(ofMillis(100))) {
                long before = System.nanoTime();
                try {
                    timers.stop("nobody");
                    if (++successes == 10) {
                        System.out.println("loaded");
                    }
                } catch (TimerStoreUnavailableException e) {
                    System.out.println("failed after ms " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - before));
                    System.out.println("refused MiB " + (refusedBytes.get() >> 20));
                }
            }
        }

        private static void offerLoad(SessionTimerService timers, AtomicLong refusedBytes) {
            while (true) {
                for (int i = 0; i < 100; i++) {
                    timers.async()
                            .start("chat-" + i, StartOptions.defaults().payload(new byte[PAYLOAD_BYTES]))
                            .exceptionally(failure -> {
                                refusedBytes.addAndGet(PAYLOAD_BYTES);
                                return null;
                            });
                }
                pause(ofMillis(100));
            }
        }
    }
}
