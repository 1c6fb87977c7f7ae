package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@FaultTest
class HandlerFaultTest {

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    @Test
    void aHandlerThatThrowsAnErrorIsRetriedAndCostsNoWorker() {
        try (Service service = Service.on(redis).with("workers=1", "retry.max-attempts=3", "retry.backoff=10ms")) {
            Instance instance = service.start(event -> {
                if (event.sessionId().equals("failing")) {
                    throw new OutOfMemoryError("pretended");
                }
            });
            instance.timers().start("failing", Duration.ZERO);

            assertThat(awaitDeadLetter(instance).error()).contains("OutOfMemoryError: pretended");
            assertThat(service.heard("failing")).map(Service.Heard::attempt).containsExactly(1, 2, 3);
            instance.timers().start("next", Duration.ZERO);
            service.awaitTimeout("next");
        }
    }

    @Test
    void aHandlerThatHangsAndIgnoresItsInterruptIsWrittenOff() {
        Semaphore never = new Semaphore(0);
        try (Service service = Service.on(redis)
                .with("workers=1", "handler-timeout=200ms", "retry.max-attempts=2", "retry.backoff=10ms")) {
            Instance instance = service.start(event -> {
                if (event.sessionId().equals("hanging")) {
                    never.acquireUninterruptibly();
                }
            });
            instance.timers().start("hanging", Duration.ZERO);

            assertThat(awaitDeadLetter(instance).error()).contains("handler-timeout");
            instance.timers().start("next", Duration.ZERO);
            service.awaitTimeout("next");
        } finally {
            never.release(2);
        }
    }

    @Test
    void aHandlerThatKillsItsJvmEachTimeEndsAsADeadLetterWithoutItsBatch() {
        try (Service service = Service.on(redis).with("lease=2s", "retry.max-attempts=1")) {
            Instance observer = service.startWithoutListener();
            List<String> innocents =
                    IntStream.range(0, 6).mapToObj(i -> "innocent-" + i).toList();
            innocents.subList(0, 3).forEach(id -> observer.timers().start(id, Duration.ZERO));
            observer.timers().start("poison", Duration.ZERO);
            innocents.subList(3, 6).forEach(id -> observer.timers().start(id, Duration.ZERO));

            List<String> output = new ArrayList<>();
            for (int crashes = 0; observer.admin().deadLetters("default", 0).isEmpty(); crashes++) {
                assertThat(crashes)
                        .as("two make it a suspect, and the third counts")
                        .isLessThanOrEqualTo(3);
                JavaProcess process = service.startProcess();
                await().atMost(ofMinutes(3))
                        .until(() -> !process.isAlive()
                                || process.lines().stream().anyMatch(line -> line.startsWith("ready")));
                await().untilAsserted(() -> assertThat(!process.isAlive() || allOver(observer, innocents))
                        .as("%s", process)
                        .isTrue());
                process.kill();
                output.addAll(process.lines());
            }

            assertThat(awaitDeadLetter(observer).sessionId()).isEqualTo("poison");
            assertThat(innocents).allMatch(id -> output.stream().anyMatch(line -> line.startsWith("began " + id)));
        }
    }

    private static boolean allOver(Instance observer, List<String> innocents) {
        return Stream.concat(innocents.stream(), Stream.of("poison"))
                .flatMap(id -> observer.timers().status(id).stream())
                .allMatch(status -> status.state() == TimerStatus.State.DEAD);
    }

    private static DeadLetter awaitDeadLetter(Instance instance) {
        List<DeadLetter> letters =
                await().until(() -> instance.admin().deadLetters("default", 0), found -> !found.isEmpty());
        assertThat(letters)
                .map(letter -> letter.sessionId() + ": " + letter.error())
                .hasSize(1);
        return letters.get(0);
    }
}
