package io.github.sessiontimer.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.OptionalLong;

/**
 * The occurrences of a stage with {@code every}. They are measured in the time that the countdown has used, so pauses and
 * closed hours put them off, and retries, snoozes and slow handlers do not.
 */
record Repeats(TimerDefinition timer, Deadlines deadlines) {

    /** Returns whether another occurrence follows, unless the next stage comes first. It needs no calendar. */
    static boolean mayRecur(Countdown countdown, TimerDefinition timer) {
        TimerDefinition.Stage stage = timer.repeatingStage(countdown.stage);
        return stage != null
                && !countdown.endsWithStage
                && (stage.times() == 0 || countdown.occurrence < stage.times())
                && !countdown.plan(timer).skips(stage.name());
    }

    /** Returns the time used from the stage's deadline to this occurrence. */
    static long sinceFirst(Countdown countdown, TimerDefinition timer) {
        TimerDefinition.Stage stage = timer.repeatingStage(countdown.stage);
        return stage == null ? 0 : (countdown.occurrence - 1) * Micros.of(stage.every());
    }

    /** Notes where the occurrences stand, before anything moves this one's deadline that must not move theirs. */
    void pin(Countdown countdown) {
        if (countdown.usedWhenDue.isEmpty() && mayRecur(countdown, timer)) {
            if (countdown.origin.isEmpty()) {
                countdown.origin = OptionalLong.of(countdown.clockAt(deadlines.now()));
            }
            countdown.usedWhenDue = OptionalLong.of(deadlines.usedAt(countdown, countdown.dueAt));
        }
    }

    /** Has the occurrences go by the stage's {@code after}, counted from the start. */
    void pinToStart(Countdown countdown) {
        if (timer.repeatingStage(countdown.stage) != null) {
            long after = countdown.plan(timer).after(timer.stageOrFirst(countdown.stage));
            countdown.usedWhenDue = OptionalLong.of(after + sinceFirst(countdown, timer));
        }
    }

    /** Returns the time used at which the next occurrence is due, if there is one. */
    OptionalLong next(Countdown countdown) {
        return left(countdown) == 0
                ? OptionalLong.empty()
                : OptionalLong.of(countdown.usedWhenDue.orElseThrow() + every(countdown));
    }

    /** Goes on to the latest occurrence that is due, or else to the next. Returns false if there is none. */
    boolean goOn(Countdown countdown) {
        long left = left(countdown);
        if (left == 0) {
            return false;
        }
        long every = every(countdown);
        long from = countdown.usedWhenDue.orElseThrow();
        long now = countdown.clockAt(deadlines.now());
        // The time used is below 0 if the clock has gone back past the start.
        long steps = Math.max(1, Math.min(left, (deadlines.usedAt(countdown, now) - from) / every));
        if (steps > 1 && !deadlines.isStageDueBy(countdown, from + steps * every, now)) {
            // It falls on closing time, and so is due only at the next opening.
            steps--;
        }
        long earliest = countdown.dueAt;
        int occurrence = (int) Math.min(countdown.occurrence + steps, Integer.MAX_VALUE);
        countdown.goOnTo(timer.stageOrFirst(countdown.stage), timer);
        countdown.stage = timer.staged() ? countdown.stage : null;
        countdown.occurrence = occurrence;
        countdown.usedWhenDue = OptionalLong.of(from + steps * every);
        deadlines.setFromStart(countdown, from + steps * every, 0, OptionalLong.empty());
        countdown.dueAt = Math.max(countdown.dueAt, earliest);
        return true;
    }

    /** Returns whether it waits for a repeat that would not come before the next stage's deadline. */
    boolean isOvertaken(Countdown countdown) {
        if (countdown.occurrence == 1) {
            return false;
        }
        long end = end(countdown);
        return end != Long.MAX_VALUE
                && countdown.usedWhenDue.orElseGet(() -> deadlines.usedAt(countdown, countdown.dueAt)) >= end;
    }

    /** Returns how many occurrences follow this one. */
    private long left(Countdown countdown) {
        if (!mayRecur(countdown, timer)) {
            return 0;
        }
        pin(countdown);
        int times = requireNonNull(timer.repeatingStage(countdown.stage)).times();
        long left = times == 0 ? Long.MAX_VALUE : times - countdown.occurrence;
        long end = end(countdown);
        return end == Long.MAX_VALUE
                ? left
                : Math.max(0, Math.min(left, (end - 1 - countdown.usedWhenDue.orElseThrow()) / every(countdown)));
    }

    /** Returns the time used at which the next stage is due, if that counts from the start, or else Long.MAX_VALUE. */
    long end(Countdown countdown) {
        String next = timer.stagesFromStart() ? countdown.nextStage(timer) : null;
        return next == null ? Long.MAX_VALUE : countdown.plan(timer).after(next);
    }

    private long every(Countdown countdown) {
        return Micros.of(requireNonNull(timer.repeatingStage(countdown.stage)).every());
    }
}
