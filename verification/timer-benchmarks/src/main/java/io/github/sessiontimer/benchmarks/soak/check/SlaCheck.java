package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link ProgressCheck} where stages count from the start and repeat, as docs/sla.md describes them. */
final class SlaCheck {
    private static final long SHORTEST_COMMAND_TIMEOUT = 1_000_000;

    private final Countdown countdown;
    private final FaultEffects faults;
    private final Findings findings;
    private final SlaClock clock;

    SlaCheck(Countdown countdown, FaultEffects faults, Findings findings) {
        this.countdown = countdown;
        this.faults = faults;
        this.findings = findings;
        this.clock = SlaClock.of(countdown.start.timer());
    }

    void run() {
        boolean late = false;
        HandlerRun before = null;
        for (HandlerRun run : countdown.runs) {
            checkEvent(run);
            if (before == null || before.stage() < run.stage()) {
                checkSuccession(before, run);
            }
            late |= run.attempt() < ProgressCheck.FIRST_SUSPECT_ATTEMPT && waitedTooLong(before, run.beganAt());
            before = run;
        }
        late |= countdown.end != null && waitedTooLong(before, countdown.end.madeAt());
        if (isLost()) {
            findings.add(Finding.LOST);
        } else if (late) {
            findings.add(Finding.LATE);
        }
    }

    private void checkEvent(HandlerRun run) {
        DeadlineRange deadline = deadlineOf(run.stage());
        if (run.beganAt() < run.dueAt() || run.dueAt() < deadline.earliest()) {
            findings.add(Finding.EARLY);
        } else if (run.dueAt() > deadline.latest()) {
            findings.add(Finding.LATE);
        } else if (!gaveUpOnItsCalendar(run)) {
            // The time used is that of the claim.
            long usedSinceDue = run.used() - Sla.usedAt(run.stage());
            long most = clock.counted(run.beganAt()) - clock.counted(deadline.earliest());
            findings.addIf(usedSinceDue < 0 || usedSinceDue > most, Finding.WRONG_EVENT);
        }
    }

    /** The event has no time used if the resolver did not answer in time, as when its instance froze just then. */
    private static boolean gaveUpOnItsCalendar(HandlerRun run) {
        return run.timer().equals(Sla.IN_OPEN_TIME)
                && run.used() == 0
                && run.endedAt() - run.beganAt() >= SHORTEST_COMMAND_TIMEOUT;
    }

    /** Checks the first run of an occurrence against the last run before it. */
    private void checkSuccession(@Nullable HandlerRun before, HandlerRun run) {
        int previous = before == null ? 0 : before.stage();
        findings.addIf(previous == 0 && run.stage() > Sla.REMINDERS, Finding.LOST);
        findings.addIf(run.stage() > previous + 1, Finding.OCCURRENCES_LEFT_OUT);
        findings.addIf(
                before != null && before.endedAt() > run.beganAt() && !faults.canHaveTakenAway(before), Finding.EARLY);
        boolean recurs = run.stage() != Sla.REMINDERS && run.stage() != Sla.LAST;
        // Of the occurrences that a start has passed, only the latest is delivered.
        findings.addIf(recurs && deadlineOf(run.stage() + 1).latest() < countdown.start.madeAt(), Finding.WRONG_EVENT);
    }

    private boolean isLost() {
        long lastDeadline = deadlineOf(Sla.LAST).earliest();
        if (countdown.declined.stream().anyMatch(call -> call.answeredAt() < lastDeadline)) {
            return true;
        }
        TimerCall end = countdown.end;
        if (end == null) {
            return !countdown.isPaused() && !countdown.wasSettledBy(SoakHistory.NEVER);
        }
        return end.answer() == Answer.NOT_FOUND && !countdown.wasSettledBy(end.answeredAt());
    }

    /** Whether what had to follow this run, or the start, had waited too long by then. Leaving it out is no excuse. */
    private boolean waitedTooLong(@Nullable HandlerRun before, long until) {
        long since = before == null ? countdown.start.answeredAt() : before.endedAt();
        int previous = before == null ? 0 : before.stage();
        if (before == null || before.settled()) {
            since = Math.max(
                    since,
                    previous == Sla.LAST ? until : deadlineOf(previous + 1).latest());
        }
        for (Pause pause : countdown.pauses) {
            since = pause.from().madeAt() < until ? Math.max(since, pause.overBy()) : since;
        }
        return faults.isLate(since, until);
    }

    /** A pause puts an occurrence off by its own length. One that was due already may keep its deadline. */
    private DeadlineRange deadlineOf(int number) {
        TimerCall start = countdown.start;
        long left = Sla.usedAt(number) - (start.ownStages() == OwnStages.NONE ? 0 : start.timeout());
        long earliest = clock.counted(start.madeAt()) + left;
        long latest = clock.counted(start.answeredAt()) + left;
        if (start.ownStages() == OwnStages.BACKDATED) {
            long half = start.timeout() / 2;
            earliest = clock.counted(start.madeAt() - half) + left + half;
            latest = earliest;
        }
        for (Pause pause : countdown.pauses) {
            long pausedBy = clock.counted(pause.from().answeredAt());
            long resumedFrom = clock.counted(
                    pause.resume() == null ? SoakHistory.NEVER : pause.resume().madeAt());
            long resumedBy = clock.counted(pause.overBy());
            earliest += earliest <= pausedBy ? 0 : Math.max(0, resumedFrom - pausedBy);
            latest = resumedBy + Math.max(0, latest - clock.counted(pause.from().madeAt()));
        }
        return new DeadlineRange(clock.timeAt(earliest), clock.timeAt(latest));
    }
}
