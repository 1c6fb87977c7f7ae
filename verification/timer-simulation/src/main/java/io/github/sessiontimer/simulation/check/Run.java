package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

/** What one start should do from here on. */
final class Run {

    final TimerRules rules;

    /** Each stage's {@code after}, or {@link Action#SKIP}. */
    final long[] afters;

    int stage;
    long number = NONE;
    String payload;
    String group;
    String hours;

    /** While it is paused, its times are those of a clock that stands at {@link #pausedAt}, and is always open. */
    long dueAt;

    long pausedAt = NONE;
    long retryAt = NONE;
    long lifetimeEnd = Long.MAX_VALUE;

    /** The deadline is so much open time after this time, unless it was given as an instant. */
    long countedFrom = NONE;

    long length;
    boolean withinLifetime;

    /** It had used so much open time at its origin, and has been running since. */
    long origin = NONE;

    long usedAtOrigin;

    /** How long a postponement is, if the start has chosen that. */
    long ownTimeout = NONE;

    int postponements;

    int occurrence = 1;

    /** The time used at which this occurrence is due. Until anything else moves the deadline, that tells it. */
    long usedWhenDue = NONE;

    /** Whether missed occurrences were passed over for this one. */
    boolean caughtUp;

    long diedAt;
    Attempt heldBy;
    boolean provisional;
    long leaseEnd;
    boolean announced;
    int attempts;
    int failures;
    boolean snoozed;
    boolean handled;

    /** It is only owed, so no later stage follows. */
    boolean owed;

    /** When it stopped waiting behind an owed delivery. */
    long heldUpUntil = NONE;

    /** Its place among the starts, until a call moves it. */
    long startOrder;

    Run(TimerRules rules) {
        this.rules = rules;
        this.afters = new long[rules.stages().size()];
        for (int i = 0; i < afters.length; i++) {
            afters[i] = rules.stages().get(i).after();
        }
    }

    boolean isPaused() {
        return pausedAt != NONE;
    }

    boolean isRetrying() {
        return retryAt != NONE;
    }

    long clock(long now) {
        return isPaused() ? pausedAt : now;
    }

    long claimableAt() {
        return isRetrying() ? retryAt : dueAt;
    }

    /** Returns the first stage after this one that is not skipped, or -1. */
    int stageAfter(int earlier) {
        for (int later = earlier + 1; later < afters.length; later++) {
            if (afters[later] != Action.SKIP) {
                return later;
            }
        }
        return -1;
    }

    int nextStage() {
        return owed ? -1 : stageAfter(stage);
    }

    boolean hasStageToCome() {
        return nextStage() >= 0 || mayRecur();
    }

    /** Returns whether the stage occurs again, unless the next one comes first. */
    boolean mayRecur() {
        TimerRules.Stage declared = rules.stages().get(stage);
        return declared.every() > 0
                && !owed
                && afters[stage] != Action.SKIP
                && (declared.times() == 0 || occurrence < declared.times());
    }

    /** Returns whether something follows at a time that is known, which this delivery must not hold up. */
    boolean hasFollower() {
        return mayRecur() || (rules.fromStart() && nextStage() >= 0);
    }

    /** Counted from the start, a later stage that is brought forward takes the earlier ones along. */
    long after(int ofStage) {
        long own = afters[ofStage] == Action.SKIP ? rules.stages().get(ofStage).after() : afters[ofStage];
        int later = rules.fromStart() ? stageAfter(ofStage) : -1;
        return later < 0 ? own : Math.min(own, after(later));
    }

    /** Makes the stage a new event. */
    void beginAnew() {
        retryAt = NONE;
        attempts = 0;
        failures = 0;
        caughtUp = false;
    }

    void goOnTo(int later) {
        beginAnew();
        stage = later;
        snoozed = false;
        handled = false;
        ownTimeout = NONE;
        occurrence = 1;
        usedWhenDue = NONE;
    }

    /** An ordered timer postpones one timeout in each round trip, so a long backlog can be overdue again at its turn. */
    boolean isPostponedInCircles() {
        return rules.ordered() && postponements >= 20;
    }

    void dueIn(long span, boolean cut, Moment at) {
        count(clock(at.now()), span, cut, at);
    }

    void dueFromStart(long after, long jitter, boolean cut, Moment at) {
        count(origin, after - usedAtOrigin + jitter, cut, at);
    }

    /** A deadline in the past counts as now. */
    void dueAtInstant(long deadline, Moment at) {
        long wanted = !isPaused()
                ? Math.max(deadline, at.now())
                : pausedAt + (deadline <= at.now() ? 0 : at.calendar(hours).between(at.now(), deadline));
        dueAt = Math.min(wanted, lifetimeEnd);
        countedFrom = NONE;
        withinLifetime = true;
    }

    void count(long from, long span, boolean cut, Moment at) {
        dueAt = Math.min(plus(from, span, at), cut ? lifetimeEnd : Long.MAX_VALUE);
        countedFrom = isPaused() || hours == null ? NONE : from;
        length = span;
        withinLifetime = cut;
    }

    private long plus(long from, long span, Moment at) {
        return isPaused() ? from + span : at.calendar(hours).plus(from, span);
    }

    /** Returns the time used at which the next stage is due, if stages count from the start. */
    long nextStageAfter() {
        return rules.fromStart() && nextStage() >= 0 ? after(nextStage()) : NONE;
    }

    long timeWhenUsed(long used, Moment at) {
        return plus(origin, used - usedAtOrigin, at);
    }

    /** False for {@link Times#NONE}. After the origin, it needs the calendar only if all time would be enough. */
    boolean hasUsedBy(long used, long time, Moment at) {
        return used != NONE
                && (used < usedAtOrigin || origin + used - usedAtOrigin <= time)
                && timeWhenUsed(used, at) <= time;
    }

    long usedAt(long time, Moment at) {
        return usedAtOrigin + (isPaused() ? time - origin : openTime(origin, time, at) - openTime(time, origin, at));
    }

    /** Returns the stage's length less the open time used, both by the calendar as it is now. */
    long left(Moment at) {
        if (isPaused()) {
            return Math.max(0, dueAt - pausedAt);
        }
        return countedFrom == NONE
                ? openTime(at.now(), dueAt, at)
                : Math.max(0, length - openTime(countedFrom, at.now(), at));
    }

    long openTime(long from, long to, Moment at) {
        return to <= from ? 0 : at.calendar(hours).between(from, to);
    }

    void pause(Moment at) {
        boolean isAhead = heldBy == null && !isRetrying() && dueAt > at.now();
        if (!isAhead) {
            new Occurrences(this, at).fix();
        }
        if (origin != NONE) {
            usedAtOrigin += openTime(origin, at.now(), at);
            origin = at.now();
        }
        if (isAhead) {
            dueAt = at.now() + left(at);
        }
        countedFrom = NONE;
        pausedAt = at.now();
    }

    void resume(Moment at) {
        if (dueAt < pausedAt) {
            new Occurrences(this, at).fix();
        }
        long left = Math.max(0, dueAt - pausedAt);
        endPause(at.now());
        if (heldBy == null && !isRetrying() && hours != null) {
            dueIn(left, withinLifetime, at);
        }
    }

    /** What was ahead at the pause is as far ahead now. */
    void endPause(long now) {
        if (heldBy == null && isRetrying()) {
            retryAt = now + Math.max(0, retryAt - pausedAt);
        } else if (heldBy == null) {
            dueAt = now + Math.max(0, dueAt - pausedAt);
        }
        if (lifetimeEnd != Long.MAX_VALUE) {
            lifetimeEnd = now + Math.max(0, lifetimeEnd - pausedAt);
        }
        origin += origin == NONE ? 0 : now - pausedAt;
        pausedAt = NONE;
        startOrder = 0;
    }

    Attempt.Event event() {
        return new Attempt.Event(rules.stageName(stage), occurrence, dueAt, attempts + 1, number, group, payload);
    }

    @Override
    public String toString() {
        return rules.stageName(stage) + (occurrence == 1 ? "" : " #" + occurrence) + " due " + Times.show(dueAt)
                + (isRetrying() ? ", retry at " + Times.show(retryAt) : "")
                + (isPaused() ? ", paused at " + Times.show(pausedAt) : "")
                + (heldBy == null ? "" : ", claimed")
                + (number == NONE ? "" : ", number " + number);
    }
}
