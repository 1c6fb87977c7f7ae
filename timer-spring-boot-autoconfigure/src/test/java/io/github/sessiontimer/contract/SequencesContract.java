package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that arrive out of order, or twice. */
abstract class SequencesContract extends Contract {

    private StartResult start(String session, long number) {
        return timers.start(session, defaults().sequence(number).payload("from " + number));
    }

    @Test
    void aLateStopBetweenTwoStartsLeavesTheTimerRunningFromTheHigher() {
        instance();
        assertThat(start("a", 4)).isEqualTo(StartResult.STARTED);
        advance(ofMinutes(1));
        assertThat(start("a", 6)).isEqualTo(StartResult.ALREADY_RUNNING);
        advance(ofMinutes(1));
        assertThat(timers.stop("a", 5)).isEqualTo(StopResult.STALE);

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 6m");
        assertThat(each(Contract::text)).containsExactly("from 6");
        assertThat(each(SessionTimeoutEvent::sequence)).containsExactly(OptionalLong.of(6));
    }

    @Test
    void aLateStopStillSetsTheHigherStartGoingAfterTheLowerHasFired() {
        instance();
        start("a", 4);
        advance(ofMinutes(3));
        start("a", 6);
        advance(ofMinutes(3));

        assertThat(timers.stop("a", 5)).isEqualTo(StopResult.STALE);
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m", "a at 8m");
        assertThat(each(Contract::text)).containsExactly("from 4", "from 6");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoStartsThatWereBothOverdueAtAPauseHaveDifferentEventIds(boolean firedNow) {
        instance();
        admin.suspendDelivery("default");
        start("a", 4);
        advance(ofMinutes(1));
        start("a", 6);
        advance(ofMinutes(10));
        timers.pause("a");
        assertThat(firedNow ? timers.fireNow("a") : timers.resume("a")).isTrue();
        admin.resumeDelivery("default");
        runWhatIsDue();

        timers.stop("a", 5);
        runWhatIsDue();

        assertThat(each(Contract::text)).containsExactly("from 4", "from 6");
        assertThat(each(SessionTimeoutEvent::eventId)).doesNotHaveDuplicates();
    }

    @Test
    void aLateStopOnAPausedTimerLeavesTheHigherStartPaused() {
        instance();
        start("a", 4);
        advance(ofMinutes(1));
        start("a", 6);
        timers.pause("a");

        assertThat(timers.stop("a", 5)).isEqualTo(StopResult.STALE);
        advance(ofMinutes(10));
        assertThat(timeline()).isEmpty();

        timers.resume("a");
        advance(ofMinutes(10));
        assertThat(timeline()).containsExactly("a at 16m");
        assertThat(each(Contract::text)).containsExactly("from 6");
    }

    @Test
    void aLateStopBringsNoStartBackThatAStopWithoutANumberHasEnded() {
        instance();
        start("a", 4);
        start("a", 6);
        advance(ofMinutes(5));

        assertThat(timers.stop("a")).isEqualTo(StopResult.NOT_FOUND);
        timers.stop("a", 5);
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m");
    }

    @Test
    void withoutAStopBetweenThemTheFirstStartStands() {
        instance();
        start("a", 4);
        advance(ofMinutes(1));
        start("a", 6);
        assertThat(timers.stop("a", 3)).isEqualTo(StopResult.STALE);

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(each(Contract::text)).containsExactly("from 4");
    }

    @Test
    void aSuccessorWithoutAPayloadInheritsNone() {
        instance();
        start("a", 4);
        start("a", 6);
        timers.start("a", defaults().sequence(8));
        timers.stop("a", 7);

        advance(ofMinutes(5));

        assertThat(each(Contract::text)).containsExactly((String) null);
    }

    @Test
    void aLateStopTakesTheTimerBackFromAWarningThatItOvertook() {
        instance(IDLE);
        SessionTimer idle = timers.timer("idle");
        idle.start("a", defaults().sequence(4));
        advance(ofMinutes(2));
        idle.start("a", defaults().sequence(6));
        advance(ofMinutes(2));
        idle.stop("a", 5);

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 3m", "a warn at 5m", "a close at 7m");
    }

    @Test
    void aLateStopBetweenTwoRestartsGivesTheHigherALifetimeOfItsOwn() {
        instance("on-start=restart max-lifetime=6m");
        start("a", 4);
        advance(ofMinutes(4));
        assertThat(start("a", 6)).isEqualTo(StartResult.RESTARTED);
        timers.stop("a", 5);

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 9m");
        assertThat(each(Contract::text)).containsExactly("from 6");
    }

    @Test
    void aLateStopThatChangesOnlyTheLifetimeRepeatsNoWarning() {
        instance(IDLE, "on-start=restart max-lifetime=6m");
        SessionTimer idle = timers.timer("idle");
        idle.start("a", defaults().sequence(4));
        advance(ofMinutes(1));
        idle.start("a", defaults().sequence(6));
        advance(ofMinutes(4));
        idle.stop("a", 5);
        runWhatIsDue();
        idle.start("a", defaults().sequence(8));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 4m", "a warn at 7m", "a close at 9m");
    }

    @Test
    void aNumberThatHasBeenSeenBringsNothingBack() {
        instance();
        assertThat(timers.stop("stopped", 5)).isEqualTo(StopResult.NOT_FOUND);
        start("fired", 5);
        start("stopped without a number", 5);
        timers.stop("stopped without a number");
        advance(ofMinutes(5));

        for (String session : List.of("stopped", "fired", "stopped without a number")) {
            assertThat(start(session, 4)).as(session).isEqualTo(StartResult.STALE);
            assertThat(start(session, 5)).as(session).isEqualTo(StartResult.STALE);
            assertThat(timers.status(session)).as(session).isEmpty();
            assertThat(start(session, 6)).as(session).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void aRepeatedMessageChangesNothing() {
        instance("on-start=restart");
        timers.stop("a", 3);
        start("a", 4);
        advance(ofMinutes(1));

        assertThat(start("a", 4)).isEqualTo(StartResult.STALE);
        assertThat(timers.stop("a", 3)).isEqualTo(StopResult.STALE);

        advance(ofMinutes(10));
        assertThat(timeline()).containsExactly("a at 5m");
    }

    @Test
    void neighbouringNumbersAreToldApartOverTheWholeRangeOfLong() {
        instance();
        List<Long> numbers = List.of(
                Long.MIN_VALUE, -(1L << 53) - 1, -1L, 0L, 9L, 1L << 53, 1_900_000_000_000_000_000L, Long.MAX_VALUE - 1);
        for (long low : numbers) {
            timers.stop("runs " + low, low);
            assertThat(start("runs " + low, low + 1)).isEqualTo(StartResult.STARTED);
            start("stops " + low, low);
            assertThat(timers.stop("stops " + low, low + 1)).isEqualTo(StopResult.STOPPED);
        }
        start("lowest", Long.MIN_VALUE);

        advance(ofMinutes(5));

        assertThat(each(event -> event.sequence().orElseThrow()))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(numbers.stream().map(low -> low + 1), Stream.of(Long.MIN_VALUE))
                                .toList());
    }

    @Test
    void numbersAreKeptWhileTheTimerRunsAndForRememberAfterIt() {
        instance("remember=1m");
        start("a", 5);
        advance(ofMinutes(4));
        assertThat(timers.stop("a", 4)).isEqualTo(StopResult.STALE);

        advance(ofMinutes(2).minus(TICK));
        assertThat(start("a", 5)).isEqualTo(StartResult.STALE);

        clock.skip(TICK);
        assertThat(start("a", 5)).isEqualTo(StartResult.STARTED);
    }

    @Test
    void callsWithoutANumberApplyAsTheyArrive() {
        instance();
        timers.stop("a", 9);

        assertThat(timers.start("a")).isEqualTo(StartResult.STARTED);

        advance(ofMinutes(20));
        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(each(SessionTimeoutEvent::sequence)).containsExactly(OptionalLong.empty());
    }

    @Test
    void numberedChangesEndTheSameInEitherOrder() {
        instance("timers.reply.timeout=1m");
        Consumer<String> agent = id ->
                timers.change(id).stop("reply").start("default").sequence(7).apply();
        Consumer<String> customer = id ->
                timers.change(id).stop("default").start("reply").sequence(8).apply();
        agent.andThen(customer).accept("a");
        customer.andThen(agent).accept("b");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactlyInAnyOrder("a at 1m", "b at 1m");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStepsOfANumberedChangeApplyInOrderAndOnlyOnce(boolean stopsAll) {
        instance();
        start("a", 4);
        advance(ofMinutes(1));
        Supplier<SessionChange.Result> message = () -> (stopsAll
                        ? timers.change("a").stopAll()
                        : timers.change("a").stop("default"))
                .start("default")
                .sequence(7)
                .apply();

        assertThat(message.get())
                .isEqualTo(new SessionChange.Result(
                        Map.of("default", StartResult.STARTED), Map.of("default", StopResult.STOPPED)));
        advance(ofMinutes(1));
        assertThat(message.get())
                .isEqualTo(new SessionChange.Result(
                        Map.of("default", StartResult.STALE), Map.of("default", StopResult.STALE)));
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 6m");
    }

    @Test
    void aNumberedChangeThatStartsAndThenStopsLeavesNoTimer() {
        instance();

        timers.change("a").start("default").stop("default").sequence(7).apply();

        assertThat(timers.status("a")).isEmpty();
    }
}
