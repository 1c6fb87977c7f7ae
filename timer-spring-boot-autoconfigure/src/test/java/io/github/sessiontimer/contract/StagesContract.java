package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Timers with stages, and instances that handle only some of what is stored. */
abstract class StagesContract extends Contract {

    final class Warnings {
        @OnSessionTimeout(value = "idle", stage = "warn")
        void on(SessionTimeoutEvent event) throws Exception {
            hear(event, this);
        }
    }

    @Test
    void aStageIsCountedFromWhenTheOneBeforeWasHandledAndHasAttemptsOfItsOwn() {
        instance(IDLE, "retry.backoff=30s retry.max-attempts=2");
        handler = event -> failIf(event.attempt() == 1);
        timers.timer("idle").start("a", defaults().payload("cart").sequence(7));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 3m", "a warn at 3m30s", "a close at 5m30s", "a close at 6m");
        assertThat(each(Contract::text)).containsOnly("cart");
        assertThat(each(SessionTimeoutEvent::sequence)).containsOnly(OptionalLong.of(7));
        assertThat(Set.copyOf(each(SessionTimeoutEvent::eventId))).hasSize(2);
    }

    @Test
    void theWarningsOwnStartDoesNotPutOffTheClose() {
        instance(IDLE);
        SessionTimer idle = timers.timer("idle");
        handler = event -> {
            if (event.stage().equals("warn")) {
                idle.start(
                        event.sessionId(),
                        event.sequence().isPresent() ? defaults().sequence(2) : defaults());
            }
        };
        idle.start("a");
        idle.start("b", defaults().sequence(1));

        advance(ofMinutes(20));

        assertThat(timeline())
                .containsExactlyInAnyOrder("a warn at 3m", "b warn at 3m", "a close at 5m", "b close at 5m");
    }

    @Test
    void aTimeoutOfItsOwnIsTheTimeUntilTheFirstStage() {
        instance(IDLE);
        timers.timer("idle").start("a", ofSeconds(10));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 10s", "a close at 2m10s");
    }

    @Test
    void eachStageGoesToAnInstanceThatListensToIt() {
        instanceWith(new Warnings(), IDLE);
        instanceWith(new Closings(), IDLE);
        startAll(timers.timer("idle"), sessions(30), defaults());

        advance(ofMinutes(10));

        assertThat(heard)
                .hasSize(60)
                .extracting(
                        each -> each.event().stage(),
                        Heard::at,
                        each -> each.listener().getClass())
                .containsOnly(
                        tuple("warn", ofMinutes(3), Warnings.class), tuple("close", ofMinutes(5), Closings.class));
    }

    @Test
    void aStageThatNobodyListensToWaitsWithoutHoldingUpOthers() {
        Instance first = instanceWith(new Warnings(), IDLE);
        SessionTimer idle = timers.timer("idle");
        startAll(idle, sessions(250), defaults());
        advance(ofMinutes(6));
        heard.clear();

        idle.start("late", ofSeconds(1));
        assertThat(idle.stop("s0")).isEqualTo(StopResult.STOPPED);
        advance(ofSeconds(1));
        assertThat(timeline()).containsExactly("late warn at 6m1s");
        assertThat(first.store().counts(first.definition("idle")).join())
                .isEqualTo(new TimerCounts(250, 0, 0, 249, ofSeconds(61), false, 0, ofSeconds(0)));

        heard.clear();
        instanceWith(new Closings(), IDLE);
        runWhatIsDue();
        assertThat(each(SessionTimeoutEvent::sessionId)).hasSize(249).doesNotContain("s0");
        assertThat(each(SessionTimeoutEvent::attempt)).containsOnly(1);
        assertThat(each(SessionTimeoutEvent::dueAt)).containsOnly(at(ofMinutes(5)));
    }

    @Test
    void aRetryThatWaitsForItsListenerIsNotEarlyAfterTheClockWentBack() {
        Instance closing = instanceWith(new Closings(), IDLE, "retry.backoff=1m retry.jitter=0");
        handler = event -> failIf(event.attempt() == 1);
        timers.timer("idle").start("a", defaults().skipStage("warn"));
        advance(ofMinutes(2));
        shutDown(closing);
        instanceWith(new Warnings(), IDLE);
        advance(ofMinutes(1));

        clock.skip(ofSeconds(-30));
        instanceWith(new Closings(), IDLE);
        advance(ofMinutes(1));

        assertThat(timeline()).containsExactly("a close at 2m", "a close at 3m");
    }

    @Test
    void aTimerIsLeftAloneByInstancesThatDoNotDeclareListenToOrDeliverIt() {
        instanceWith(new Warnings(), IDLE, "timers.reply.timeout=1m");
        instance("timers.reply.deliver=false");
        instance();
        timers.timer("reply").start("a");
        advance(ofMinutes(2));
        assertThat(heard).isEmpty();

        instance("timers.reply.timeout=1m");
        runWhatIsDue();

        assertThat(timeline()).containsExactly("a at 2m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"warn", "timeout"})
    void anInstanceFromBeforeTheStagesLeavesThemForOneThatKnowsThem(String firstStage) {
        String stages = IDLE.replace("warn", firstStage);
        instanceWith(new Object(), stages);
        instance("timers.idle.timeout=5m");
        timers.timer("idle").start("a");
        advance(ofMinutes(4));
        assertThat(heard).isEmpty();

        instance(stages);
        advance(ofMinutes(10));

        assertThat(each(SessionTimeoutEvent::stage)).containsExactly(firstStage, "close");
    }

    @Test
    void aTimerFromBeforeTheStagesBeginsAtTheFirst() {
        instanceWith(new Object(), "timers.idle.timeout=1m");
        instanceWith(new Closings(), IDLE);
        timers.timer("idle").start("a");
        advance(ofMinutes(2));

        instanceWith(new Warnings(), IDLE);
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 2m", "a close at 4m");
    }
}
