package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.failureOf;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a thread that waits for its start or stop is told when something goes wrong meanwhile. */
@FaultTest
@Tag("store")
class BlockingCallTest {

    @Test
    void aLostScriptAndALargePayloadCostNoCall() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            retrying(() -> timers.stop("warm-up"));

            redis.admin().scriptFlush();

            for (int size : List.of(1, 2000, 256 * 1024)) {
                assertThat(timers.start("chat", StartOptions.defaults().payload(new byte[size])))
                        .isEqualTo(StartResult.STARTED);
                assertThat(timers.stop("chat")).isEqualTo(StopResult.STOPPED);
            }
        }
    }

    @Test
    void anInterruptedCallerGetsItsResultAndKeepsItsInterrupt() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            retrying(() -> timers.stop("warm-up"));

            Thread.currentThread().interrupt();
            StartResult result = timers.start("chat");

            assertThat(Thread.interrupted()).isTrue();
            assertThat(result).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void aStopWhoseReplyIsLostSaysSoAndIsNotSentAgain() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            timers.start("chat");
            retrying(() -> timers.stop("warm-up"));

            proxy.resetAfterRequest("chat");

            assertInDoubt(() -> timers.stop("chat"));
            assertThat(timers.status("chat")).isEmpty();
        }
    }

    @Test
    void aStartThatTimedOutNeverTakesEffectAfterALaterStop() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=2s")) {
            SessionTimerService timers =
                    service.startWithoutListener().connected().timers();
            retrying(() -> timers.stop("warm-up"));
            Trap trap = proxy.holdRequest("chat");
            long before = System.nanoTime();
            assertInDoubt(() -> timers.start("chat"));
            assertThat(Duration.ofNanos(System.nanoTime() - before)).isLessThan(ofSeconds(10));

            assertThat(retrying(() -> timers.stop("chat"))).isEqualTo(StopResult.NOT_FOUND);
            trap.release();

            assertThat(retrying(() -> timers.status("chat"))).isEmpty();
        }
    }

    @Test
    void closingTheApplicationEndsAWaitingCall() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=5m")) {
            Instance instance = service.startWithoutListener();
            SessionTimerService timers = instance.timers();
            retrying(() -> timers.stop("warm-up"));
            Trap trap = proxy.holdRequest("chat");
            CompletableFuture<Void> call = CompletableFuture.runAsync(() -> assertInDoubt(() -> timers.start("chat")));
            trap.awaitSprung();

            instance.close();

            assertThat(call).succeedsWithin(ofSeconds(45));
        }
    }

    private static void assertInDoubt(Runnable call) {
        assertThat(failureOf(call).mayHaveHappened()).isTrue();
    }
}
