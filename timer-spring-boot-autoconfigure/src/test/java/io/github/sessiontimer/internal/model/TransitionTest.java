package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.OwnStages;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransitionTest extends OneEntry {

    private void asOf(long minute) {
        caller = new Caller(calendars::get, OptionalLong.of(at(minute)), null);
    }

    private void claimProvisionally() {
        apply(start());
        now = at(5);
        apply(new Command.Claim(timer, "token", MINUTE, true));
    }

    @Test
    void aCallFromTheOutboxCountsFromWhenItWasMade() {
        now = at(100);
        asOf(0);
        apply(start());
        assertDueAt(5);
        asOf(1);
        rescheduleIn(20);
        assertDueAt(21);
        asOf(2);
        pause();
        asOf(12);
        resume();
        assertDueAt(31);
        asOf(13);
        apply(new Command.FireNow(timer));
        assertDueAt(13);
    }

    @Test
    void aCallFromTheOutboxNeverCountsFromBeforeAPause() {
        apply(start());
        now = at(3);
        pause();

        asOf(1);
        resume();

        assertDueAt(5);
    }

    @Test
    void whatReckonsWithNoTimeHappensNow() {
        apply(start());
        now = at(100);
        asOf(0);

        claim();

        assertThat(entry.lease().endsAt()).isEqualTo(at(101));
    }

    @Test
    void aCallFindsATimerWithAProvisionalClaimStillWaiting() {
        claimProvisionally();

        assertThat(stop(1)).isEqualTo(StopResult.STOPPED);
    }

    @Test
    void aProvisionalClaimOutlastsWhatChangesNothingAndCanBeSettled() {
        claimProvisionally();

        apply(start());

        assertThat(last.changesEntry()).isFalse();
        assertThat(status().state()).isEqualTo(TimerStatus.State.FIRING);
        assertThat(settle(new Ending.Released(false))).isEqualTo(Settled.RELEASED);
    }

    @ParameterizedTest
    @CsvSource({"EXTEND, STOPPED", "CONFIRM, FIRING"})
    void onlyAConfirmationMakesAProvisionalClaimCount(Lease.Renewal renewal, StopResult result) {
        claimProvisionally();

        entry.current.lease = entry.current.lease.renewed(at(10), renewal);

        assertThat(stop(1)).isEqualTo(result);
    }

    @Test
    void aFullStoreRefusesOnlyWhatStoresSomethingNew() {
        byte[] payload = new byte[3];
        Command<?> withPayload = reschedule(null, payload);

        assertThat(List.of(start(), new Command.Adopt(timer, now), withPayload, reschedule("acme", null)))
                .allMatch(Command::grows);
        assertThat(List.of(new Command.Pause(timer), reschedule(null, null))).noneMatch(Command::grows);
        assertThat(Command.payloadBytes(List.of(withPayload, start(), withPayload)))
                .isEqualTo(6);
    }

    private Command<?> reschedule(String group, byte[] payload) {
        return new Command.Reschedule(timer, OptionalLong.empty(), false, OwnStages.NONE, null, group, payload);
    }

    @Test
    void payloadsThatAreKeptApartDifferByTheirNames() {
        assertThat(new Blob(null, "1")).isEqualTo(new Blob(null, "1")).isNotEqualTo(new Blob(null, "2"));
    }
}
