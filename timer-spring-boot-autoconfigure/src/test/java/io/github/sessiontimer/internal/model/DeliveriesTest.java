package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeliveriesTest extends OneEntry {

    private Optional<Countdown> loseLease(Lease.Renewal renewal) {
        claim();
        entry.current.lease = entry.current.lease.renewed(now, renewal);
        return apply(new Command.Recover(new WatchedTimer(timer, Set.of("timeout"))));
    }

    private boolean isCurrent(long dueAt) {
        String eventId = EventIds.of("chat", timer, "a", "timeout", 1, dueAt);
        return apply(new Command.IsCurrent(timer, "chat", "a", eventId));
    }

    @Test
    void whatIsAbsentPausedOrInAHandlerCannotBeClaimed() {
        Command.Claim other = new Command.Claim(timer, "other", MINUTE, false);
        assertThat(apply(other)).isFalse();
        apply(start());
        pause();
        assertThat(apply(other)).isFalse();
        resume();
        claim();
        assertThat(apply(other)).isFalse();
    }

    @Test
    void aLostLeaseMakesADeadLetterOnlyIfTheLastAttemptHadBegun() {
        timer = timerWith("retry.max-attempts=1");
        apply(start());

        assertThat(loseLease(Lease.Renewal.EXTEND)).isEmpty();
        assertThat(loseLease(Lease.Renewal.BEGIN)).isPresent();
        assertThat(notes)
                .extracting(HistoryNote::action, HistoryNote::text)
                .endsWith(tuple("failed", "its lease ran out"), tuple("dead", "its lease ran out"));
    }

    @Test
    void anInterruptedDeliveryComesAgainAsARetryWithoutUsingAnAttempt() {
        apply(start());

        deliver(new Ending.Released(true));

        assertThat(entry.current.state).isEqualTo(Countdown.State.RETRYING);
        assertThat(entry.current.attempts).isZero();
    }

    @Test
    void anEventIsCurrentFromItsClaimUntilItsLastAttemptHasEnded() {
        apply(start());
        assertThat(isCurrent(at(5))).isFalse();
        failFor(1);
        assertThat(isCurrent(at(5))).isTrue();
        die();
        assertThat(isCurrent(at(5))).isFalse();
    }

    @Test
    void theEventIdsThatUsersHaveKeptStayTheSame() {
        assertThat(Stream.of(1, 2).map(occurrence -> EventIds.of("chat", timer, "a", "timeout", occurrence, 7)))
                .containsExactly("4f64d87d-c949-395c-9b3f-dd9c7fe3cbd2", "5d9a04f0-1c83-3723-bc70-b28e97751c17");
    }

    @Test
    void jitterPutsAStageOffThatCountsFromTheStart() {
        timer = slaWith("stages[0].times=1");
        apply(start());

        deliver(new Ending.Handled(3 * MINUTE));

        assertDueAt(243);
    }

    @Test
    void aRetryAtTheVeryDeadlineOfTheNextStageGivesWayToIt() {
        timer = slaWith("stages[0].times=1", "retry.jitter=0");
        apply(start());

        failFor(180);

        assertThat(lastNote().action()).isEqualTo("given_up");
        assertDueAt(240);
    }

    @Test
    void aDeliveryThatIsReplacedInItsHandlerStaysAheadOfTheReplaysThatWait() {
        apply(start().numbered(4));
        die();
        apply(start().numbered(6));
        claim();
        apply(new Command.Replay(timer, now));

        apply(start().numbered(8));

        assertThat(entry.countdowns()).map(each -> each.sequence.getAsLong()).containsExactly(6L, 4L, 8L);
    }

    @Test
    void waitingBehindAnOwedDeliveryIsNoLatenessButOnlyUntilThatEnds() {
        timer = timerWith("overdue.action=drop", "overdue.after=1m");
        apply(start());
        claim();
        apply(start());
        now = at(20);
        settle(new Ending.Handled(0));

        now = at(30);
        status();

        assertThat(entry.current.heldUpUntil).hasValue(at(20));
    }

    @Test
    void deadLettersAreFoundByTheirDeadline() {
        for (int i = 0; i < 3; i++) {
            apply(start());
            die();
        }

        assertThat(entry.newestDeadLetters(OptionalLong.of(at(10)), 5))
                .map(letter -> letter.dueAt)
                .containsExactly(at(10));
    }

    @Test
    void aTimerThatHasFiredIsShownUntilKeepFiredIsOver() {
        timer = timerWith("keep-fired=10m", "remember=1h");
        apply(start().numbered(4));
        handle();

        now = at(15) - 1;
        assertThat(status().state()).isEqualTo(TimerStatus.State.FIRED);
        now++;
        assertThat(apply(new Command.Status(timer))).isEmpty();
    }
}
