package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A timer as one call timed it, from that call to its last stage or to the call that ended it or moved its deadline. */
final class Countdown {

    /** The start whose payload and number it carries. */
    final TimerCall start;

    /** The start itself, or the reschedule or fireNow that set the deadline of the first of its stages. */
    final TimerCall timedBy;

    final StageSpan stages;
    final List<Pause> pauses = new ArrayList<>(0);

    /** The pauses and reschedules that returned false, and so say that the last stage had been claimed. */
    final List<TimerCall> declined = new ArrayList<>(0);

    /** The reschedules and fireNows that moved nothing, and so say that the first deadline had passed. */
    final List<TimerCall> idleMoves = new ArrayList<>(0);

    /** The starts that found it running and not paused, and so say that its last stage had not been claimed. */
    final List<TimerCall> joined = new ArrayList<>(0);

    /** The earlier countdowns whose deliveries must end before this one is claimed. */
    final List<Countdown> waitsFor = new ArrayList<>(0);

    final List<HandlerRun> runs = new ArrayList<>(1);

    /** The call that timed it, or the late stop that put this countdown in the place of an earlier one. */
    TimerCall setGoingBy;

    /** The countdown that such a late stop ended. */
    @Nullable
    Countdown predecessor;

    /** The start that began a new timer beside this one. It ends nothing: the last stage is still owed. */
    @Nullable
    TimerCall startBeside;

    @Nullable
    TimerCall end;

    Countdown(TimerCall start, TimerCall timedBy, StageSpan stages, boolean paused) {
        this.start = start;
        this.timedBy = timedBy;
        this.stages = stages;
        this.setGoingBy = timedBy;
        if (paused) {
            pause(timedBy);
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
        return new DeadlineRange(timedBy.madeAt() + timedBy.timeout(), timedBy.answeredAt() + timedBy.timeout());
    }

    /** The deadlines that the first stage can have had. */
    List<DeadlineRange> deadlines() {
        return deadlineAtStart().through(pauses, timedBy.timeout());
    }

    /** A first stage is known by its deadline and its number. A second follows a first stage handled before it. */
    boolean caused(HandlerRun run) {
        if (Sla.is(start.timer())) {
            // It is started only once.
            return stages.contains(run.stage());
        }
        if (run.stage() == stages.first()) {
            return timed(run);
        }
        return stages.contains(run.stage()) && hadHandlerReturnBy(run.dueAt() - stages.gap(), stages.first());
    }

    /** A run that a pause should have moved is still this countdown's. */
    private boolean timed(HandlerRun run) {
        DeadlineRange atStart = deadlineAtStart();
        long latest = atStart.latest();
        for (Pause pause : pauses) {
            latest = pause.resume() == null ? latest : pause.overBy() + timedBy.timeout();
        }
        return run.sequence() == start.sequence() && atStart.earliest() <= run.dueAt() && run.dueAt() <= latest;
    }

    /** Whether a handler had returned from the last stage, or had asked for a dead letter. */
    boolean wasSettledBy(long time) {
        return runs.stream().anyMatch(run -> run.stage() == stages.last() && run.settled() && run.endedAt() <= time);
    }

    /** The time until which it can have held up a timer that was started beside it. */
    long heldUpOthersUntil() {
        long ended = end == null ? SoakHistory.NEVER : end.answeredAt();
        if (runs.isEmpty()) {
            return ended;
        }
        HandlerRun last = runs.get(runs.size() - 1);
        return last.stage() == stages.last() && last.settled() ? Math.min(ended, last.endedAt()) : ended;
    }

    boolean hadHandlerReturnBy(long time, int stage) {
        return runs.stream().anyMatch(run -> run.stage() == stage && run.returned() && run.endedAt() <= time);
    }
}
