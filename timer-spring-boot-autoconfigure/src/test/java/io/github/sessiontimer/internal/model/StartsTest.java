package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.definition.OwnStages;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StartsTest extends OneEntry {

    private static StartRules backdated(OptionalLong startedAt, long used) {
        return new StartRules(OwnStages.NONE, null, null, null, new Backdating(startedAt, used * MINUTE));
    }

    private void startWithDeadline(long minute, StartRules rules) {
        apply(new Command.Start(timer, at(minute), true, true, false, OptionalLong.empty(), null, rules));
    }

    @Test
    void timeUsedCountsAgainstTheLifetime() {
        timer = timerWith("max-lifetime=10m");
        apply(start(backdated(OptionalLong.empty(), 3)));

        rescheduleIn(60);

        assertDueAt(7);
    }

    @Test
    void aDeadlineStaysInThePastOnlyForABackdatedStart() {
        startWithDeadline(-10, backdated(OptionalLong.of(at(-30)), 0));
        assertDueAt(-10);

        stop(1);
        startWithDeadline(-10, StartRules.of(timer));
        assertDueAt(0);
    }

    @Test
    void aStartWithADeadlineIsPostponedByTheTimeFromItsStartToThat() {
        timer = timerWith("overdue.action=postpone", "overdue.after=1m");
        startWithDeadline(10, backdated(OptionalLong.of(at(-30)), 0));
        now = at(100);

        deliver(new Ending.Overdue(2 * MINUTE));

        assertDueAt(100 + 40 + 2);
        assertThat(entry.current.attempts).isZero();
    }

    @Test
    void anOwnTimeoutIsStoredOnlyIfItMayBePostponed() {
        startWithDeadline(10, StartRules.of(timer));

        assertThat(entry.current.ownTimeout).isEmpty();
    }

    @Test
    void anAdoptedDeadlineStandsThoughItHasPassed() {
        apply(new Command.Adopt(timer, at(-10)));

        assertDueAt(-10);
    }
}
