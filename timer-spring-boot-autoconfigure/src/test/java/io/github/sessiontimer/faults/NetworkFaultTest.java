package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.failureOf;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@FaultTest
class NetworkFaultTest {

    /** In MessagePack, a write that has only a token, and the name of a field. A script's source has neither. */
    private static final String SETTLEMENT = "\201\245token";

    private static final String SUSPENSION = "\251suspended";

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
        // With the scripts cached, a request that a trap catches is one that runs.
        try (Service service = Service.on(redis)) {
            Instance instance = service.start();
            instance.admin().resumeDelivery("default");
            instance.timers().start("chat", Duration.ZERO);
            service.awaitTimeout("chat");
        }
    }

    @Test
    void aStopWhoseReplyIsLostSaysSoAndIsNotSentAgain() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            SessionTimerService timers = service.start().timers();
            timers.start("chat");

            proxy.resetAfterRequest("chat");

            // Sent again, it would answer NOT_FOUND for a timer that it had stopped.
            assertThat(failureOf(() -> timers.stop("chat")).mayHaveHappened()).isTrue();
            assertThat(timers.status("chat")).isEmpty();
        }
    }

    @Test
    void anAcknowledgementThatIsCutOffCausesNoRepeat() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            CompletableFuture<Trap> held = new CompletableFuture<>();
            SessionTimerService timers = service.start(event -> held.complete(proxy.holdRequest(SETTLEMENT)))
                    .timers();
            timers.start("chat", Duration.ZERO);
            service.awaitTimeout("chat");

            held.join().awaitSprung();
            proxy.resetConnections();

            await().until(() -> retrying(() -> timers.status("chat")).isEmpty());
            assertThat(service.heard("chat")).hasSize(1);
        }
    }

    @Test
    void aStartThatTimedOutNeverTakesEffectAfterALaterStop() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=2s")) {
            SessionTimerService timers = service.start().connected().timers();
            Trap trap = proxy.holdRequest("chat");
            assertThat(failureOf(() -> timers.start("chat")).mayHaveHappened()).isTrue();

            assertThat(retrying(() -> timers.stop("chat"))).isEqualTo(StopResult.NOT_FOUND);
            trap.release();

            assertThat(retrying(() -> timers.status("chat"))).isEmpty();
        }
    }

    @Test
    void aStartThatTimedOutNeverTakesEffectEvenIfItsInstanceStaysCutOff() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=2s")) {
            SessionTimerService timers =
                    service.startWithoutListener().connected().timers();
            Trap trap = proxy.holdRequest("chat");
            CompletableFuture<StartResult> start = timers.async().start("chat").toCompletableFuture();
            trap.awaitSprung();
            proxy.refuseConnections();
            assertThatThrownBy(start::join).hasCauseInstanceOf(TimerStoreUnavailableException.class);

            trap.release();

            assertThat(redis.admin().zscore(service.key("default:schedule"), "chat"))
                    .isNull();
        }
    }

    @Test
    void aStartWhoseConnectionBrokeNeverTakesEffectAfterALaterStop() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1m")) {
            SessionTimerService timers = service.start().timers();
            Trap trap = proxy.holdRequest("chat");
            CompletableFuture<StartResult> start = timers.async().start("chat").toCompletableFuture();
            trap.awaitSprung();
            trap.resetClient();
            assertThatThrownBy(start::join).hasCauseInstanceOf(TimerStoreUnavailableException.class);

            assertThat(timers.stop("chat")).isEqualTo(StopResult.NOT_FOUND);
            trap.release(); // Well within the time that the start was given.

            assertThat(timers.status("chat")).isEmpty();
        }
    }

    @Test
    void aSuspensionThatTimedOutNeverTakesEffectAfterALaterResumption() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=2s")) {
            Instance instance = service.start().connected();
            Trap trap = proxy.holdRequest(SUSPENSION);
            failureOf(() -> instance.admin().suspendDelivery("default"));

            service.with("spring.data.redis.port=" + redis.port(), "command-timeout=20s");
            service.start().admin().resumeDelivery("default");
            trap.release();

            assertThat(redis.admin().hget(service.key("meta"), "default:suspended"))
                    .isNull();
        }
    }

    @Test
    void connectionsThatGoSilentAreGivenUp() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1s", "lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            proxy.goSilent();
            await().until(() -> !traffic.failures().isEmpty());
            proxy.heal();

            traffic.awaitProgress();
            traffic.assertPromisesKept();
        }
    }

    @Test
    void aCallOnASilentConnectionEndsByTheCommandTimeout() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1s")) {
            Instance instance = service.start().connected();
            proxy.goSilent();

            for (Runnable call : List.<Runnable>of(
                    () -> instance.timers().start("chat"),
                    () -> instance.timers().count(),
                    () -> instance.admin().deadLetters("default", 0))) {
                long before = System.nanoTime();
                failureOf(call);
                assertThat(Duration.ofNanos(System.nanoTime() - before)).isLessThan(ofSeconds(10));
            }
        }
    }

    /** Routine polls are a minute apart, so only the poll after the new subscription finds the timer in time. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeadSubscriptionIsReplacedAndTheHintsItMissedAreMadeUpFor(boolean silently) {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("poll-interval=1m", "command-timeout=2s")) {
            SessionTimerService timers = service.start().connected().timers();
            retrying(() -> timers.start("first", ofMillis(200)));
            service.awaitTimeout("first");
            await().until(() -> proxy.liveSubscriptions() == 1
                    && retrying(() -> timers.status("first")).isEmpty());

            assertThat(silently ? proxy.silenceSubscriptions() : proxy.resetSubscriptions())
                    .isOne();
            retrying(() -> timers.start("unannounced", Duration.ZERO));

            service.awaitTimeout("unannounced");
            await().until(() -> proxy.liveSubscriptions() == 1);
        }
    }

    @Test
    void aCallbackThatBlocksHoldsUpNoOtherCall() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            SessionTimerService timers = service.start().timers();
            Trap trap = proxy.holdRequest("chat");

            CompletionStage<StopResult> nested = timers.async().start("chat").thenApply(started -> timers.stop("chat"));
            trap.awaitSprung();
            trap.release();

            assertThat(nested).succeedsWithin(ofSeconds(45)).isEqualTo(StopResult.STOPPED);
        }
    }
}
