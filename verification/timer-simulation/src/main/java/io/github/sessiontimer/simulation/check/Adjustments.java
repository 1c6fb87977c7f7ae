package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import java.util.List;

/** "What each call does" and "Rescheduling", for the calls that change a timer that runs. */
record Adjustments(Expected timer, Call call, Moment at) {

    boolean pause() {
        if (isStale(true)) {
            return false;
        }
        Run run = timer.changeable();
        if (timer.successor != null && !timer.successor.isPaused() && (run != null || call.number() != NONE)) {
            timer.successor.pause(at);
        }
        if (run == null || run.isPaused()) {
            return false;
        }
        run.pause(at);
        return true;
    }

    boolean resume() {
        return !isStale(false) && letRun();
    }

    private boolean isStale(boolean isPause) {
        if (timer.pausesAndResumes.outdates(call.number(), at.step())
                || timer.stops.outdates(call.number(), at.step())) {
            return true;
        }
        if (call.number() != NONE) {
            timer.pausesAndResumes.set(call.number(), at.step());
            timer.highestIsPause = isPause;
        }
        return false;
    }

    boolean letRun() {
        letSuccessorRun();
        if (timer.running == null || !timer.running.isPaused()) {
            return false;
        }
        timer.running.resume(at);
        return true;
    }

    /** One that is due already is due just before now, as its event must not have the id of the timer's. */
    private void letSuccessorRun() {
        Run successor = timer.successor;
        if (successor != null && successor.isPaused()) {
            successor.resume(at);
            successor.dueAt -= successor.dueAt == at.now() ? 1 : 0;
        }
    }

    boolean fireNow() {
        List<Run> waiting = timer.all();
        waiting.removeIf(run -> run.heldBy != null || timer.dead.contains(run));
        for (Run run : waiting) {
            if (run.isPaused()) {
                letSuccessorRun();
                run.endPause(at.now());
            }
            if (run.isRetrying()) {
                run.retryAt = Math.min(run.retryAt, at.now());
            } else if (run.dueAt > at.now() || timer.rules.overdue() != TimerRules.Overdue.FIRE) {
                run.dueAt = at.now();
                run.usedWhenDue = run.snoozed ? run.usedWhenDue : NONE;
                run.countedFrom = NONE;
                run.startOrder = 0;
            }
        }
        return !waiting.isEmpty();
    }

    boolean reschedule(Action change) {
        Run run = timer.changeable();
        if (run == null) {
            return false;
        }
        long oldAfter = run.after(run.stage);
        if (change.stage >= 0) {
            run.afters[change.stage] = change.after;
        }
        run.payload = change.payload == null ? run.payload : change.payload;
        run.group = change.group == null ? run.group : change.group;
        run.startOrder = 0;
        boolean skipsStage = change.stage == run.stage && change.after == Action.SKIP;
        Occurrences occurrences = new Occurrences(run, at);
        boolean fromStart = timer.rules.fromStart();
        if (run.heldBy != null) {
            if (fromStart && (change.hours != null || run.after(run.stage) != oldAfter)) {
                occurrences.countFromStart();
            } else if (change.hours != null) {
                run.usedWhenDue = NONE;
            }
            run.hours = change.hours == null ? run.hours : change.hours;
        } else if (skipsStage && run.nextStage() < 0) {
            timer.remove(run);
        } else {
            if (run.isRetrying()) {
                if (change.hours == null) {
                    occurrences.fix();
                }
                run.dueAt = run.retryAt;
                run.countedFrom = NONE;
                run.withinLifetime = false;
                run.beginAnew();
            }
            boolean hasNewAfter = change.stage == run.stage || run.after(run.stage) > oldAfter;
            run.ownTimeout = change.stage == run.stage ? NONE : run.ownTimeout;
            if (skipsStage) {
                run.goOnTo(run.nextStage());
            }
            boolean recounts = hasNewAfter || change.hours != null;
            if (change.timeout != NONE || change.deadline != NONE || (recounts && !fromStart)) {
                run.usedWhenDue = NONE;
            } else if (recounts) {
                occurrences.countFromStart();
            }
            if (change.stage >= 0 && occurrences.isOvertaken()) {
                run.goOnTo(run.nextStage());
                occurrences.countFromStart();
                hasNewAfter = true;
            }
            move(run, change, hasNewAfter);
        }
        return true;
    }

    private void move(Run run, Action change, boolean hasNewAfter) {
        boolean fromStart = timer.rules.fromStart();
        long oldDueAt = run.dueAt;
        long left = change.hours == null || fromStart ? NONE : run.left(at);
        run.hours = change.hours == null ? run.hours : change.hours;
        run.snoozed &= change.timeout == NONE && change.deadline == NONE;
        if (change.deadline != NONE) {
            run.dueAtInstant(change.deadline, at);
        } else if (change.timeout != NONE) {
            run.dueIn(change.timeout, true, at);
        } else if (!fromStart && (hasNewAfter || change.hours != null)) {
            run.dueIn(hasNewAfter ? run.after(run.stage) : left, true, at);
        } else if (hasNewAfter || change.hours != null) {
            run.dueFromStart(run.after(run.stage) + new Occurrences(run, at).sinceFirst(), 0, true, at);
        } else if (change.stage >= 0
                && run.nextStageAfter() != NONE
                && run.timeWhenUsed(run.nextStageAfter(), at) < run.dueAt) {
            run.dueFromStart(run.after(run.nextStage()), 0, true, at);
        } else {
            return;
        }
        if (run.snoozed && run.dueAt < oldDueAt) {
            run.dueAt = oldDueAt;
            run.countedFrom = NONE;
        }
        if (run.snoozed && run.hasUsedBy(run.nextStageAfter(), run.dueAt, at)) {
            run.goOnTo(run.nextStage());
            new Occurrences(run, at).countFromStart();
            run.dueFromStart(run.after(run.stage), 0, false, at);
        }
        run.dueAt = Math.max(run.dueAt, run.clock(at.now()));
    }
}
