package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

/** What follows each way in which a delivery can end. */
record Endings(Expected timer, Run run, Moment at) {

    void settle(Report report) {
        run.heldBy = null;
        if (report.kind() == Report.Kind.HANDED_BACK) {
            return;
        }
        if (report.kind() == Report.Kind.INTERRUPTED) {
            run.retryAt = run.clock(at.now());
            return;
        }
        if (report.kind() == Report.Kind.MISSED && !report.withoutCalendar()) {
            if (occurrences().isNextDue()) {
                run.caughtUp = occurrences().goOn();
            }
            return;
        }
        run.attempts++;
        if (report.withoutCalendar() || report.isFailure()) {
            run.handled |= report.kind() == Report.Kind.HANDLED;
            fail(report);
        } else if (report.kind() == Report.Kind.HANDLED) {
            endStage(jitterOf(report));
        } else if (report.kind() == Report.Kind.SNOOZED) {
            snooze(report.span());
        } else {
            lapse(jitterOf(report));
        }
    }

    private long jitterOf(Report report) {
        Violation.unless(report.span() >= 0 && report.span() <= timer.rules.jitter(), "The jitter is out of range.");
        return report.span();
    }

    /** It counts against the attempts only if a suspect had told the store that it begins. */
    void loseLease() {
        run.heldBy = null;
        run.attempts++;
        run.failures += run.announced ? 1 : 0;
        if (run.announced && run.failures >= timer.rules.retry().maxAttempts() && !run.hasFollower()) {
            die();
        } else {
            run.retryAt = run.clock(at.now());
        }
    }

    private Occurrences occurrences() {
        return new Occurrences(run, at);
    }

    private void endStage(long jitter) {
        if (occurrences().goOn()) {
            return;
        }
        if (run.nextStage() < 0) {
            timer.remove(run);
            return;
        }
        long earlierDueAt = run.dueAt;
        run.goOnTo(run.nextStage());
        if (timer.rules.fromStart()) {
            run.dueFromStart(run.after(run.stage), jitter, false, at);
            if (run.dueAt < earlierDueAt) {
                occurrences().fix();
                run.dueAt = earlierDueAt;
            }
        } else {
            run.dueIn(run.after(run.stage) + jitter, false, at);
        }
    }

    private void snooze(long delay) {
        if (run.owed) {
            timer.remove(run);
            return;
        }
        long follower = occurrences().follower();
        long dueAt = run.dueAt;
        run.beginAnew();
        run.snoozed = true;
        run.dueIn(delay, true, at);
        if (run.hasUsedBy(follower, run.dueAt, at)) {
            run.dueAt = dueAt;
            endStage(0);
        }
    }

    private void lapse(long jitter) {
        if (occurrences().goOn()) {
            return;
        }
        if (timer.rules.overdue() == TimerRules.Overdue.DROP || run.owed) {
            timer.remove(run);
            return;
        }
        long after = run.afters[run.stage] == Action.SKIP
                ? timer.rules.stages().get(run.stage).after()
                : run.afters[run.stage];
        run.beginAnew();
        run.postponements++;
        run.dueIn((run.ownTimeout == NONE ? after : run.ownTimeout) + jitter, false, at);
    }

    private void fail(Report report) {
        TimerRules.Retry retry = timer.rules.retry();
        long wait = report.isFailure() && report.span() != NONE ? report.span() : retry.waitAfter(run.failures);
        long retryAt = run.clock(at.now()) + wait + (long) (wait * retry.jitter() * report.draw());
        boolean forGood = report.kind() == Report.Kind.FAILED_FOR_GOOD || run.failures + 1 >= retry.maxAttempts();
        long follower = report.withoutCalendar() ? NONE : occurrences().follower();
        if (follower != NONE && (forGood || run.hasUsedBy(follower, retryAt, at))) {
            endStage(0);
        } else if (forGood) {
            die();
        } else {
            run.failures++;
            run.retryAt = retryAt;
        }
    }

    private void die() {
        timer.remove(run);
        run.pausedAt = NONE;
        run.retryAt = NONE;
        run.diedAt = at.now();
        timer.dead.add(run);
    }
}
