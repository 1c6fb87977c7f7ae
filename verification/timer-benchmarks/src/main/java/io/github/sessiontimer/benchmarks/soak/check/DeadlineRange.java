package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.util.ArrayList;
import java.util.List;

/** The times that a deadline can have. It is a range because Redis reads its clock at some unknown moment of a call. */
record DeadlineRange(long earliest, long latest) {

    boolean contains(long time) {
        return earliest <= time && time <= latest;
    }

    /**
     * What pauses make of this range, in order. A resume moves the deadline, unless the timeout had fallen due and been
     * claimed before the pause. So each pause can leave a part of the range behind, and the last element is the moved one.
     *
     * @param span the most time that can be left at a pause
     */
    List<DeadlineRange> through(List<Pause> pauses, long span) {
        List<DeadlineRange> ranges = new ArrayList<>(1);
        DeadlineRange range = this;
        for (Pause pause : pauses) {
            long pausedBy = pause.from().answeredAt();
            if (range.earliest <= pausedBy) {
                ranges.add(new DeadlineRange(range.earliest, Math.min(range.latest, pausedBy)));
            }
            range = range.movedBy(pause, span);
        }
        ranges.add(range);
        return ranges;
    }

    private DeadlineRange movedBy(Pause pause, long span) {
        TimerCall resume = pause.resume();
        if (resume == null) {
            return new DeadlineRange(SoakHistory.NEVER, SoakHistory.NEVER);
        }
        long leastLeft = Math.min(span, Math.max(0, earliest - pause.from().answeredAt()));
        long mostLeft = Math.min(span, Math.max(0, latest - pause.from().madeAt()));
        return new DeadlineRange(
                Math.max(earliest, resume.madeAt() + leastLeft), Math.max(latest, resume.answeredAt() + mostLeft));
    }
}
