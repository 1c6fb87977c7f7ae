package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.engine.host.Outcome;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeTest extends EngineRig {

    private void assertOutcomes(Outcome... expected) {
        eventually().untilAsserted(() -> assertThat(outcomes).containsExactly(expected));
    }

    @Test
    void aNormalReturnIsHandled() {
        engine(timeout -> {});
        start("a");
        assertOutcomes(Outcome.HANDLED);
    }

    @Test
    void exceptionsAreRetriedAndThenDead() {
        timer = Definitions.timer("idle", "retry.max-attempts=3 retry.backoff=1ms");
        engine(timeout -> {
            throw new IOException("Broken");
        });
        start("a");
        assertOutcomes(Outcome.RETRIED, Outcome.RETRIED, Outcome.DEAD);
    }

    @Test
    void aFailureThatNoRetryCanMendIsDeadAtOnce() {
        engine(timeout -> {
            throw new IllegalStateException(new PermanentFailureException("Unknown order"));
        });
        start("a");
        assertOutcomes(Outcome.DEAD);
    }

    @Test
    void aStageThatWouldHoldUpTheNextIsGivenUp() {
        timer = Definitions.timer(
                "idle",
                "stages-from=start stages[0].name=remind stages[0].after=0s stages[1].name=breach stages[1].after=1ms");
        engine(timeout -> {
            if (timeout.claim().stage().equals("remind")) {
                throw new IOException("Broken");
            }
        });
        start("a");
        assertOutcomes(Outcome.GIVEN_UP, Outcome.HANDLED);
    }

    @Test
    void aSnoozeIsPostponed() {
        engine(timeout -> timeout.snooze(ofHours(1)));
        start("a");
        assertOutcomes(Outcome.POSTPONED);
    }

    @ParameterizedTest
    @CsvSource({"drop, DROPPED", "postpone, POSTPONED"})
    void anOverdueTimeoutNeverReachesAHandler(String action, Outcome outcome) {
        timer = Definitions.timer("idle", "overdue.after=1ms overdue.action=" + action);
        start("a");
        eventually().until(() -> counts().overdue().toMillis() > 1);
        engine(timeout -> {});
        assertOutcomes(outcome);
        assertThat(begun).isEmpty();
    }

    @Test
    void aStopDuringTheHandlerIsSuperseded() {
        engine(timeout -> stopElsewhere("a"));
        start("a");
        assertOutcomes(Outcome.SUPERSEDED);
    }

    @Test
    void aHandlerThatStopsItsOwnTimerHasHandledIt() {
        engine(timeout -> stop("a"));
        start("a");
        assertOutcomes(Outcome.HANDLED);
    }

    @Test
    void aDeliveryThatAnotherInstanceTookOverIsALostLease() {
        workers = 1;
        lease = ofMillis(200);
        renewing = Link.DOWN;
        start("a");
        engine(this::block);
        eventually().until(() -> begun.contains("a"));
        lease = ofMinutes(1);
        engine(store, timeout -> {});
        assertOutcomes(Outcome.HANDLED);

        gate.countDown();

        assertOutcomes(Outcome.HANDLED, Outcome.LEASE_LOST);
    }
}
