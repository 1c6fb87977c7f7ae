package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import java.util.Locale;

/** One step of a call, as its caller means it. It is not changed once the call is made. */
public final class Action {

    public enum Kind {
        START,
        STOP,
        PAUSE,
        RESUME,
        RESCHEDULE,
        FIRE_NOW,
        STATUS,
        REPLAY,
        DISCARD,
        STOP_GROUP,
        ERASE
    }

    /** As {@link #after}, it skips the stage. */
    public static final long SKIP = -1;

    public final Kind kind;

    /** Null if the step is for whichever timers the library finds. */
    public final TimerRules timer;

    public long timeout = NONE;
    public long deadline = NONE;

    /** The stage that gets an {@link #after} of its own, or -1. */
    public int stage = -1;

    public long after;
    public long startedAt = NONE;
    public long used;
    public String hours;
    public String group;
    public String payload;
    public boolean restart;

    /** Whether it leaves out the dead letters that, by the shard's clock, are still to die. */
    public boolean upToNow;

    /** What the library will draw as a start's jitter. */
    public long jitter;

    public Action(Kind kind, TimerRules timer) {
        this.kind = kind;
        this.timer = timer;
    }

    public boolean isStepOfChange() {
        return kind.compareTo(Kind.RESCHEDULE) <= 0;
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT)
                + (timer == null ? "" : " " + timer.name())
                + (restart ? " restart" : "")
                + (timeout == NONE ? "" : " timeout=" + Times.seconds(timeout))
                + (deadline == NONE ? "" : " deadline=" + Times.show(deadline))
                + (stage < 0
                        ? ""
                        : " " + timer.stageName(stage) + "=" + (after == SKIP ? "skip" : Times.seconds(after)))
                + (startedAt == NONE ? "" : " startedAt=" + Times.show(startedAt))
                + (used == 0 ? "" : " used=" + Times.seconds(used))
                + (jitter == 0 ? "" : " jitter=" + Times.seconds(jitter))
                + (hours == null ? "" : " hours=" + hours)
                + (group == null ? "" : " group=" + group)
                + (payload == null ? "" : " payload=" + payload);
    }
}
