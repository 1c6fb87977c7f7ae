package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A timer as one start timed it, from that start to its last stage or to the call that ended it. */
final class Countdown {

    final TimerCall start;
    final List<Pause> pauses = new ArrayList<>(0);

    /** The pauses that returned false, and so say that the last stage had been claimed. */
    final List<TimerCall> declinedPauses = new ArrayList<>(0);

    final List<HandlerRun> runs = new ArrayList<>(1);

    /** The start itself, or the late stop that put this countdown in the place of an earlier one. */
    TimerCall setGoingBy;

    /** The countdown that such a late stop ended. */
    @Nullable
    Countdown predecessor;

    @Nullable
    TimerCall end;

    Countdown(TimerCall start, boolean paused) {
        this.start = start;
        this.setGoingBy = start;
        if (paused) {
            pause(start);
        }
    }

    void pause(TimerCall call) {
        pauses.add(new Pause(call, null));
    }

    void resume(TimerCall call) {
        pauses.add(new Pause(pauses.remove(pauses.size() - 1).from(), call));
    }

    boolean isPaused() {
        return !pauses.isEmpty() && pauses.get(pauses.size() - 1).resume() == null;
    }

    /** The deadline of the first stage, before any pause. */
    DeadlineRange deadlineAtStart() {
        return new DeadlineRange(start.madeAt() + start.timeout(), start.answeredAt() + start.timeout());
    }

    /** The deadlines that the first stage can have had. */
    List<DeadlineRange> deadlines() {
        return deadlineAtStart().through(pauses, start.timeout());
    }

    /** Whether a run of the first stage is this countdown's. One that a pause should have moved still is. */
    boolean timed(HandlerRun run) {
        DeadlineRange atStart = deadlineAtStart();
        long latest = atStart.latest();
        for (Pause pause : pauses) {
            latest = pause.resume() == null ? latest : pause.overBy() + start.timeout();
        }
        return run.sequence() == start.sequence() && atStart.earliest() <= run.dueAt() && run.dueAt() <= latest;
    }

    boolean hadHandlerReturnBy(long time, int stage) {
        return runs.stream().anyMatch(run -> run.stage() == stage && run.returned() && run.endedAt() <= time);
    }
}
