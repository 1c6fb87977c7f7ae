package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"wrapped", "replaced", "swallowed"})
    void anInterruptByShutdownUsesUpNoAttemptWhateverTheHandlerMakesOfIt(String how) {
        timer = Definitions.timer("idle", "retry.max-attempts=1");
        start("a");
        Engine engine = engine(timeout -> {
            try {
                block(timeout);
            } catch (InterruptedException e) {
                if (!how.equals("swallowed")) {
                    throw new IllegalStateException("The query was cancelled", how.equals("wrapped") ? e : null);
                }
            }
        });
        eventually().until(() -> begun.contains("a"));

        assertThat(engine.stop(ofMillis(1))).succeedsWithin(ofSeconds(20));
        CompletableFuture<Claim> next = new CompletableFuture<>();
        engine(timeout -> next.complete(timeout.claim()));

        assertThat(next)
                .succeedsWithin(ofSeconds(20))
                .extracting(Claim::attempt, Claim::failures)
                .containsExactly(1, 0);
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
