package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

/** A stage that repeats: occurrence k is due (k - 1) times {@code every} after its deadline, in open time and less pauses. */
record Occurrences(Run run, Moment at) {

    private long every() {
        return run.rules.stages().get(run.stage).every();
    }

    long sinceFirst() {
        return (run.occurrence - 1) * every();
    }

    /** Keeps the later occurrences where they are, whatever now happens to this one's deadline. */
    void fix() {
        if (run.usedWhenDue == NONE && run.mayRecur()) {
            run.origin = run.origin == NONE ? run.clock(at.now()) : run.origin;
            run.usedWhenDue = run.usedAt(run.dueAt, at);
        }
    }

    void countFromStart() {
        run.usedWhenDue = every() == 0 ? NONE : run.after(run.stage) + sinceFirst();
    }

    /** Returns the time used at which a later occurrence is due. There is none from the next stage's deadline on. */
    private long later(int steps) {
        if (!run.mayRecur()) {
            return NONE;
        }
        fix();
        int times = run.rules.stages().get(run.stage).times();
        long used = run.usedWhenDue + steps * every();
        boolean isOver = (times > 0 && run.occurrence + steps > times)
                || (run.nextStageAfter() != NONE && used >= run.nextStageAfter());
        return isOver ? NONE : used;
    }

    /** Returns the time used at which the next occurrence is due, or else the next stage, if that is known. */
    long follower() {
        return later(1) == NONE ? run.nextStageAfter() : later(1);
    }

    boolean isNextDue() {
        return run.hasUsedBy(later(1), run.clock(at.now()), at);
    }

    /** The same for a timer that counts all time. It changes nothing. */
    boolean isMissed() {
        long origin = run.origin;
        long usedWhenDue = run.usedWhenDue;
        boolean missed = isNextDue();
        run.origin = origin;
        run.usedWhenDue = usedWhenDue;
        return missed;
    }

    /** Returns whether the next stage has been brought forward to this repeat, or past it. */
    boolean isOvertaken() {
        return run.occurrence > 1
                && run.nextStageAfter() != NONE
                && (run.usedWhenDue == NONE ? run.usedAt(run.dueAt, at) : run.usedWhenDue) >= run.nextStageAfter();
    }

    /** Of those that are due, only the latest is delivered. Returns false if none follows. */
    boolean goOn() {
        if (later(1) == NONE) {
            return false;
        }
        int steps = 1;
        while (run.hasUsedBy(later(steps + 1), run.clock(at.now()), at)) {
            steps++;
        }
        long used = later(steps);
        long earlierDueAt = run.dueAt;
        int occurrence = run.occurrence + steps;
        run.goOnTo(run.stage);
        run.occurrence = occurrence;
        run.usedWhenDue = used;
        run.dueFromStart(used, 0, false, at);
        run.dueAt = Math.max(run.dueAt, earlierDueAt);
        return true;
    }
}
