package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.store.TimerCounts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ShutdownTest extends EngineRig {

    @Test
    void aStopLetsHandlersFinishAndHandsBackTheRestAtOnce() {
        Engine engine = engineWithTwoWaiting();

        CompletableFuture<Void> stopped = engine.stop(ofMinutes(1));
        start("too late");

        eventually().until(() -> counts().pending() == 3);
        assertThat(stopped).isNotDone();
        gate.countDown();
        assertThat(stopped).succeedsWithin(ofSeconds(20));
        assertThat(begun).containsExactly("a");
        assertThat(outcomes).containsExactly(Outcome.HANDLED);
        assertThat(counts())
                .extracting(TimerCounts::pending, TimerCounts::firing)
                .containsExactly(3L, 0L);
    }

    @Test
    void leasesAreRenewedWhileAStopWaitsForAHandler() {
        lease = ofMillis(150);
        workers = 1;
        start("a");
        Engine engine = engine(this::block);
        eventually().until(() -> begun.contains("a"));

        CompletableFuture<Void> stopped = engine.stop(ofMinutes(1));
        renewals.set(0);

        eventually().until(() -> renewals.get() >= 3);
        assertThat(stopped).isNotDone();
    }

    @Test
    void aHandlerThatOutlastsTheGraceIsInterruptedAndLeftToAnotherInstanceWhateverItsAttempts() {
        timer = Definitions.timer("idle", "retry.max-attempts=1");
        start("a");
        Engine engine = engine(this::block);
        eventually().until(() -> begun.contains("a"));

        assertThat(engine.stop(ofMillis(50))).succeedsWithin(ofSeconds(20));
        engine(timeout -> {});

        eventually().until(() -> outcomes.equals(List.of(Outcome.HANDLED)));
    }

    @Test
    void claimsThatArriveAfterAStopAreHandedBack() {
        CompletableFuture<Void> replyArrives = new CompletableFuture<>();
        polling = call -> call.get().thenCombine(replyArrives, (reply, now) -> reply);
        start("a");
        Engine engine = engine(timeout -> {});
        eventually().until(() -> counts().firing() == 1);

        CompletableFuture<Void> stopped = engine.stop(ofMinutes(1));
        replyArrives.complete(null);

        assertThat(stopped).succeedsWithin(ofSeconds(20));
        assertThat(state("a")).contains(State.PENDING);
        assertThat(begun).isEmpty();
    }
}
