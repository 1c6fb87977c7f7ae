package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How far a countdown has come at one time. What that means in open time is worked out only on request, as looking a
 * calendar up may block. The function that does it throws a {@link SessionTimerException} if there is none.
 */
public record Progress(TimerDefinition timer, Countdown countdown, long now) {

    /** Keeps a copy, without what is large, or is the store's own. */
    public static Progress of(TimerDefinition timer, Countdown countdown, long now) {
        Countdown copy = countdown.copy();
        copy.payload = null;
        copy.error = null;
        copy.ticket = 0;
        copy.lease = copy.lease == null ? null : copy.lease.renewed(0, Lease.Renewal.EXTEND);
        return new Progress(timer, copy, now);
    }

    /** Returns the name of its calendar, if it has one. */
    public @Nullable String hours() {
        return countdown.hours;
    }

    /** Throws if the calendar is missing and the timer waits for a deadline in it. Otherwise that only tells less. */
    public TimerStatus status(Function<String, BusinessHours> calendars) {
        return countdown.waitsAs(Countdown.State.PENDING) ? statusBy(calendars) : statusIfKnown(calendars);
    }

    /** Tells less if the calendar is missing. */
    public TimerStatus statusIfKnown(Function<String, BusinessHours> calendars) {
        try {
            return statusBy(calendars);
        } catch (SessionTimerException noCalendar) {
            return statusWithoutCalendar();
        }
    }

    /** With business hours, it has this stage as if they were always open, and nothing of the others. */
    TimerStatus statusWithoutCalendar() {
        if (countdown.hours == null) {
            return statusBy(name -> {
                throw new CalendarNeededException(name);
            });
        }
        Countdown alwaysOpen = countdown.copy();
        alwaysOpen.hours = null;
        TimerStatus all = new Progress(timer, alwaysOpen, now).statusWithoutCalendar();
        return new TimerStatus(
                all.state(),
                all.stage(),
                all.dueAt(),
                all.remaining(),
                all.attempt(),
                all.occurrence(),
                Optional.empty(),
                Map.of(all.stage(), all.dueAt()));
    }

    private TimerStatus statusBy(Function<String, BusinessHours> calendars) {
        // A resolver is asked once, and only if the answer is needed.
        Map<String, BusinessHours> asked = new HashMap<>(2);
        Deadlines deadlines = new Deadlines(name -> asked.computeIfAbsent(name, calendars), now);
        Countdown running = countdown.copy();
        boolean countsUsed = running.origin.isPresent() && (timer.stagesFromStart() || running.hours != null);
        Deadlines.ensureOrigin(running, timer);
        if (running.isPaused()) {
            deadlines.resume(running);
        }
        long remaining = running.waitsAs(Countdown.State.PENDING)
                ? deadlines.between(running.hours, now, running.dueAt)
                : running.waitsAs(Countdown.State.RETRYING) ? Math.max(0, running.retryAt - now) : 0;
        Map<String, Instant> byStage = new LinkedHashMap<>(4);
        deadlines.ofStagesToCome(running, timer).forEach((stage, time) -> byStage.put(stage, Micros.toInstant(time)));
        return new TimerStatus(
                countdown.shownState(),
                timer.stageOrFirst(running.stage),
                Micros.toInstant(running.dueAt),
                Micros.toDuration(remaining),
                running.attempts + (running.lease == null ? 0 : 1),
                running.occurrence,
                countsUsed ? Optional.of(Micros.toDuration(deadlines.used(running))) : Optional.empty(),
                Collections.unmodifiableMap(byStage));
    }
}
