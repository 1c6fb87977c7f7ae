package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.NONE;

import java.util.List;

/** What an instance may do with a claim. Times are by the simulation's clock. */
public final class HandlerChecks {

    /** A claim that has waited for longer is checked with the store again. */
    private static final long CONFIRMED_FOR = 100 * MILLI;

    /** For a reply to travel, or for the instance to notice something, while nothing fails. */
    private static final long SLACK = 50 * MILLI;

    private final List<TimerRules> timers;
    private final Weather weather;

    /** For each ordered timer, the last handler that has begun. */
    private final Attempt[] lastInOrder;

    public HandlerChecks(List<TimerRules> timers, Weather weather) {
        this.timers = timers;
        this.weather = weather;
        this.lastInOrder = new Attempt[timers.size()];
    }

    public void confirmed(Attempt attempt, boolean announces, boolean confirms, long now) {
        attempt.provisional &= !confirms;
        attempt.confirmedAt = now;
        attempt.announced |= announces;
    }

    /** Stop wins: a stop comes after the store's last word that the claim is held, and that word is recent. */
    public void begins(Attempt attempt, boolean saysLastAttempt, long now) {
        Host host = attempt.host;
        TimerRules timer = attempt.timer;
        Violation.unless(attempt.begunAt == NONE && !attempt.reported, "A handler begins for a claim that is over.");
        Violation.unless(!attempt.lapses, "A handler begins for a timeout that is overdue.");
        Violation.unless(!attempt.missed, "An occurrence is delivered although a later one is due.");
        Violation.unless(!attempt.provisional, "A handler begins for a claim that was not confirmed.");
        Violation.unless(!attempt.handledBefore, "A handler runs again for want of a calendar.");
        Violation.unless(host.graceEnd == Long.MAX_VALUE, "A handler begins during a shutdown.");
        long allowed = CONFIRMED_FOR + (weather.isCalmSince(attempt.claimedAt) ? SLACK : weather.lease() / 2);
        if (now - attempt.confirmedAt > allowed) {
            throw new Violation("A handler begins " + Times.seconds(now - attempt.confirmedAt)
                    + " s after the store last confirmed its claim.");
        }
        checkWorkers(attempt);
        if (attempt.suspect) {
            Violation.unless(attempt.announced, "A suspect begins without telling the store.");
            Violation.unless(host.running.stream().noneMatch(other -> other.suspect), "Two suspects run at once.");
        }
        if (saysLastAttempt != attempt.lastByCount) {
            Violation.unless(saysLastAttempt && attempt.hasFollower, "isLastAttempt() is wrong.");
        }
        if (timer.ordered()) {
            Attempt last = lastInOrder[timer.index()];
            Violation.unless(
                    last == null || last.outcome != null || !weather.isSafeSince(last.claimedAt),
                    "Two handlers of an ordered timer run at once.");
            lastInOrder[timer.index()] = attempt;
        }
        attempt.begunAt = now;
        host.running.add(attempt);
    }

    private static void checkWorkers(Attempt attempt) {
        Host host = attempt.host;
        TimerRules timer = attempt.timer;
        int free = Math.min(host.workers() - host.running.size(), host.workersFor(timer) - host.runningOf(timer));
        int held = host.runningOf(timer, attempt.event.group());
        boolean hasGroups = attempt.event.group() != null || host.runningOf(timer) > held;
        Violation.unless(free > 0, "More handlers run than workers and concurrency allow.");
        Violation.unless(held == 0 || free > 1 || !hasGroups, "A group that holds a worker gets the last free one.");
        Violation.unless(
                timer.groupConcurrency() == 0 || held < timer.groupConcurrency(), "A group exceeds group-concurrency.");
    }

    public void ends(Attempt attempt, Report outcome, long now) {
        long overrun = now - attempt.begunAt - attempt.timer.handlerTimeout();
        Violation.unless(
                overrun <= SLACK || !weather.isCalmSince(attempt.begunAt), "A handler has outrun its handler-timeout.");
        attempt.outcome = outcome;
        attempt.host.end(attempt, timers, now);
    }

    public void isInterrupted(Attempt attempt, long now) {
        boolean outOfTime = now - attempt.begunAt >= attempt.timer.handlerTimeout();
        boolean shutDown = now >= attempt.host.graceEnd;
        Violation.unless(outOfTime || shutDown, "A handler is interrupted before its time.");
        attempt.eitherCause = outOfTime && shutDown;
        ends(attempt, Report.of(outOfTime ? Report.Kind.FAILED : Report.Kind.INTERRUPTED), now);
    }

    /** Never lost: the store is told what the handler did, and nothing else. */
    public void isReported(Attempt attempt, Report report, long shardTime) {
        attempt.reported = true;
        Report.Kind kind = report.kind();
        boolean agrees;
        if (attempt.begunAt == NONE) {
            // The outbox's check of a claim adds to its lateness, and so does a jump of the clock meanwhile.
            boolean hasLapsedSince = attempt.rowsCommitted >= 0
                    && attempt.lapsesAfter < (weather.isSafeSince(attempt.claimedAt) ? shardTime : Long.MAX_VALUE);
            agrees = kind == Report.Kind.HANDED_BACK
                    || (kind == Report.Kind.OVERDUE && hasLapsedSince)
                    || (kind == Report.Kind.MISSED && attempt.mayBeMissed)
                    || (attempt.lapses
                            ? kind == Report.Kind.OVERDUE
                            : attempt.handledBefore
                                    ? kind == Report.Kind.HANDLED
                                    : attempt.mayGiveWay && kind == Report.Kind.FAILED);
        } else {
            Report outcome = attempt.outcome;
            agrees = outcome != null
                    && ((kind == outcome.kind() && (kind == Report.Kind.HANDLED || report.span() == outcome.span()))
                            || (attempt.eitherCause && kind == Report.Kind.INTERRUPTED));
        }
        if (!agrees) {
            throw new Violation("The store is told " + report + ", but the handler "
                    + (attempt.begunAt == NONE
                            ? "has not begun."
                            : attempt.outcome == null ? "still runs." : "ended with " + attempt.outcome + "."));
        }
    }

    /** Once, when nothing fails. */
    public void losesLease(Attempt attempt) {
        Violation.unless(!weather.isSafeSince(attempt.claimedAt), "A lease has run out without a fault to excuse it.");
    }
}
