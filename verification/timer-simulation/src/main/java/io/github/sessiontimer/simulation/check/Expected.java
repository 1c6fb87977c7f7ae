package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import java.util.ArrayList;
import java.util.List;

/** What the store should hold of one timer for one session. */
final class Expected {

    /** The highest sequence number of one kind. The steps of one call share theirs. */
    static final class Highest {
        long number = NONE;
        private long call;

        boolean outdates(long other, long otherCall) {
            return other != NONE && (number > other || (number == other && call != otherCall));
        }

        void set(long newNumber, long newCall) {
            number = newNumber;
            call = newCall;
        }
    }

    final TimerRules rules;
    final String session;
    final List<Run> owed = new ArrayList<>(0);
    final List<Run> dead = new ArrayList<>(0);
    Run running;

    /** The highest start, if a stop with at least {@link #restsOn} would have it take over. */
    Run successor;

    long restsOn = NONE;

    final Highest starts = new Highest();
    final Highest stops = new Highest();
    final Highest pausesAndResumes = new Highest();
    boolean highestIsPause;
    long rememberedUntil;

    /** When a call or a settlement last changed it. */
    long changedAt;

    Expected(TimerRules rules, String session) {
        this.rules = rules;
        this.session = session;
    }

    boolean isLive() {
        return running != null || !owed.isEmpty() || !dead.isEmpty();
    }

    boolean hasNumbers() {
        return starts.number != NONE || stops.number != NONE || pausesAndResumes.number != NONE;
    }

    boolean isForgotten(long now) {
        return !isLive() && (!hasNumbers() || rememberedUntil <= now);
    }

    /** Returns the one run that is in a handler, or that may be claimed next. */
    Run head() {
        return owed.isEmpty() || (running != null && running.heldBy != null) ? running : owed.get(0);
    }

    /** Returns the timer that a pause or a reschedule means. */
    Run changeable() {
        return running != null && (running.heldBy == null || running.hasStageToCome()) ? running : null;
    }

    List<Run> all() {
        List<Run> all = new ArrayList<>(owed);
        if (running != null) {
            all.add(running);
        }
        all.addAll(dead);
        return all;
    }

    /** Returns whether the timer runs as its successor would, so that the two stand for one timeout. */
    boolean runsAsSuccessor() {
        return running != null
                && successor != null
                && running.number == successor.number
                && running.lifetimeEnd != Long.MAX_VALUE
                && successor.dueAt <= running.lifetimeEnd;
    }

    void remove(Run run) {
        if (run == running) {
            successor = runsAsSuccessor() ? null : successor;
            running = null;
        }
        owed.remove(run);
        dead.remove(run);
    }

    /** Lets a delivery that has begun go on, without the stages after it. */
    void owe(Run run) {
        remove(run);
        run.owed = true;
        run.pausedAt = NONE;
        owed.add(run.heldBy == null ? owed.size() : 0, run);
    }

    @Override
    public String toString() {
        return (running == null ? "nothing runs" : running.toString())
                + (owed.isEmpty() ? "" : "; owed " + owed)
                + (dead.isEmpty() ? "" : "; dead " + dead)
                + (successor == null ? "" : "; successor " + successor);
    }
}
