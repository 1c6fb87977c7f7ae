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
    long origin;

    long usedAtOrigin;

    /** How long a postponement is, if the start has chosen that. */
    long ownTimeout = NONE;

    Attempt heldBy;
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
        return nextStage() >= 0;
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
    }

    void goOnTo(int later) {
        beginAnew();
        stage = later;
        snoozed = false;
        handled = false;
        ownTimeout = NONE;
    }

    void dueIn(long span, boolean cut, Moment at) {
        count(clock(at.now()), span, cut, at);
    }

    void dueFromStart(long after, long jitter, boolean cut, Moment at) {
        count(origin, Math.max(0, after - usedAtOrigin) + jitter, cut, at);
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

    private void count(long from, long span, boolean cut, Moment at) {
        dueAt = Math.min(plus(from, span, at), cut ? lifetimeEnd : Long.MAX_VALUE);
        countedFrom = isPaused() || hours == null ? NONE : from;
        length = span;
        withinLifetime = cut;
    }

    private long plus(long from, long span, Moment at) {
        return isPaused() ? from + span : at.calendar(hours).plus(from, span);
    }

    /** Returns whether stages count from the start, and the next one is due by this time. */
    boolean isNextStageDueBy(long time, Moment at) {
        if (!rules.fromStart() || !hasStageToCome()) {
            return false;
        }
        long span = Math.max(0, after(nextStage()) - usedAtOrigin);
        return origin + span <= time && plus(origin, span, at) <= time;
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

    private long openTime(long from, long to, Moment at) {
        return to <= from ? 0 : at.calendar(hours).between(from, to);
    }

    void pause(Moment at) {
        if (rules.fromStart()) {
            usedAtOrigin += openTime(origin, at.now(), at);
        }
        if (heldBy == null && !isRetrying() && dueAt > at.now()) {
            dueAt = at.now() + left(at);
        }
        origin = at.now();
        countedFrom = NONE;
        pausedAt = at.now();
    }

    void resume(Moment at) {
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
        origin += now - pausedAt;
        pausedAt = NONE;
        startOrder = 0;
    }

    @Override
    public String toString() {
        return rules.stageName(stage) + " due " + Times.show(dueAt)
                + (isRetrying() ? ", retry at " + Times.show(retryAt) : "")
                + (isPaused() ? ", paused at " + Times.show(pausedAt) : "")
                + (heldBy == null ? "" : ", claimed")
                + (number == NONE ? "" : ", number " + number);
    }
}
