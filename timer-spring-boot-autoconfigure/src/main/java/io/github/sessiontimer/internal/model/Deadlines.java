package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out deadlines, in open time for a countdown that has business hours and otherwise in all time. */
record Deadlines(Function<String, @Nullable BusinessHours> calendars, long now) {

    /** In the year 2255. A calendar that is hardly ever open can reach further. */
    private static final long LATEST = 9_000_000_000_000_000L;

    /** Sets the deadline to a span after a time, or before it if negative, and cuts it to the limit. */
    void set(Countdown countdown, long from, long span, OptionalLong limit) {
        String hours = countdown.isPaused() ? null : countdown.hours;
        countdown.spanBegan = hours == null ? OptionalLong.empty() : OptionalLong.of(from);
        countdown.span = hours == null ? 0 : span;
        cut(countdown, plus(hours, from, span), limit);
    }

    /** Sets the deadline to a time, or to now if that has passed. */
    void setAt(Countdown countdown, long time) {
        countdown.forgetSpan();
        long dueAt = countdown.isPaused()
                ? countdown.clockAt(now) + between(countdown.hours, now, time)
                : Math.max(now, time);
        cut(countdown, dueAt, countdown.lifetimeEnd);
    }

    /** Sets the deadline to a time that may have passed, for a timer that was started before now. */
    void setAtPast(Countdown countdown, long time) {
        cut(countdown, time, countdown.lifetimeEnd);
    }

    /** Sets the deadline of a stage that counts from the start. */
    void setFromStart(Countdown countdown, long after, long jitter, OptionalLong limit) {
        set(countdown, countdown.origin.orElseThrow(), spanFromOrigin(countdown, after) + jitter, limit);
    }

    /** Returns the deadline that a stage would get under {@code stages-from: start}. */
    long ofStage(Countdown countdown, long after) {
        String hours = countdown.isPaused() ? null : countdown.hours;
        return plus(hours, countdown.origin.orElseThrow(), spanFromOrigin(countdown, after));
    }

    /** Returns the deadlines of a running countdown's stage and of the later ones that are known, by their names. */
    Map<String, Long> ofStagesToCome(Countdown countdown, TimerDefinition timer) {
        Map<String, Long> all = new LinkedHashMap<>(4);
        long sinceFirst = Repeats.sinceFirst(countdown, timer);
        all.put(
                timer.stageOrFirst(countdown.stage),
                sinceFirst == 0
                        ? countdown.dueAt
                        : ofStage(
                                countdown,
                                countdown.usedWhenDue.orElseGet(() -> usedAt(countdown, countdown.dueAt))
                                        - sinceFirst));
        StagePlan plan = countdown.plan(timer);
        String later = timer.stagesFromStart() ? countdown.nextStage(timer) : null;
        for (; later != null; later = plan.next(later)) {
            all.put(later, Math.max(countdown.dueAt, ofStage(countdown, plan.after(later))));
        }
        return all;
    }

    /** Returns the time that a countdown with an origin has used. */
    long used(Countdown countdown) {
        return countdown.usedBeforeOrigin
                + between(countdown.hours, countdown.origin.orElseThrow(), countdown.clockAt(now));
    }

    /** Returns what it will have used at one of its own times, or had. */
    long usedAt(Countdown countdown, long time) {
        String hours = countdown.isPaused() ? null : countdown.hours;
        long origin = countdown.origin.orElseThrow();
        return countdown.usedBeforeOrigin + between(hours, origin, time) - between(hours, time, origin);
    }

    /** Does without the calendar if the deadline lies after the origin, and even all time would not be enough. */
    boolean isStageDueBy(Countdown countdown, long after, long time) {
        long span = spanFromOrigin(countdown, after);
        return (span < 0 || countdown.origin.orElseThrow() + span <= time) && ofStage(countdown, after) <= time;
    }

    /** Gives an origin to a countdown that was started without {@code stages-from: start}, as its deadline suggests. */
    static void ensureOrigin(Countdown countdown, TimerDefinition timer) {
        if (timer.stagesFromStart() && countdown.origin.isEmpty()) {
            long after = countdown.plan(timer).after(timer.stageOrFirst(countdown.stage));
            countdown.origin = OptionalLong.of(Math.max(0, countdown.dueAt - after));
        }
    }

    /** Returns the stage's length less the open time used, both by the calendar as it is now. */
    long spanLeft(Countdown countdown) {
        if (countdown.isPaused()) {
            return Math.max(0, countdown.dueAt - countdown.clockAt(now));
        }
        return countdown.spanBegan.isEmpty()
                ? between(countdown.hours, now, countdown.dueAt)
                : Math.max(0, countdown.span - between(countdown.hours, countdown.spanBegan.getAsLong(), now));
    }

    /** Stops the countdown's clock. */
    void pause(Countdown countdown) {
        if (countdown.origin.isPresent()) {
            countdown.usedBeforeOrigin += between(countdown.hours, countdown.origin.getAsLong(), now);
            countdown.origin = OptionalLong.of(now);
        }
        if (countdown.hours != null && countdown.waitsForDeadlineAfter(now)) {
            countdown.dueAt = now + spanLeft(countdown);
        }
        countdown.forgetSpan();
        countdown.pausedAt = OptionalLong.of(now);
    }

    /** Lets the countdown's clock run again, and counts in open time what the pause has kept. */
    void resume(Countdown countdown) {
        countdown.endPause(now);
        if (countdown.hours != null && countdown.waitsAs(Countdown.State.PENDING)) {
            OptionalLong limit = countdown.cutByLifetime ? countdown.lifetimeEnd : OptionalLong.empty();
            set(countdown, now, countdown.dueAt - now, limit);
        }
    }

    private static long spanFromOrigin(Countdown countdown, long after) {
        return after - countdown.usedBeforeOrigin;
    }

    private static void cut(Countdown countdown, long dueAt, OptionalLong limit) {
        countdown.dueAt = Math.min(dueAt, limit.orElse(dueAt));
        countdown.cutByLifetime = countdown.hours != null && limit.isPresent();
    }

    private long plus(@Nullable String hours, long from, long span) {
        if (hours == null) {
            return Math.max(0, from + span);
        }
        if (span < 0) {
            return minus(hours, from, -span);
        }
        return Math.min(Micros.of(calendar(hours).plus(Micros.toInstant(from), Micros.toDuration(span))), LATEST);
    }

    /** A calendar only counts forward, so this goes back far enough and counts from there. */
    private long minus(String hours, long from, long span) {
        long earlier = from;
        long open = 0;
        for (long reach = span; open < span && earlier > 0; reach *= 2) {
            earlier = Math.max(0, from - reach);
            open = between(hours, earlier, from);
        }
        return plus(hours, earlier, Math.max(0, open - span));
    }

    /** Returns 0 if {@code to} is no later. */
    long between(@Nullable String hours, long from, long to) {
        if (hours == null || to <= from) {
            return Math.max(0, to - from);
        }
        return Micros.of(calendar(hours).between(Micros.toInstant(from), Micros.toInstant(to)));
    }

    private BusinessHours calendar(String hours) {
        BusinessHours calendar = calendars.apply(hours);
        if (calendar == null) {
            throw new CalendarNeededException(hours);
        }
        return calendar;
    }
}
