package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.model.Backdating;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Transition;
import io.github.sessiontimer.internal.store.redis.format.CountdownCodec;
import io.github.sessiontimer.internal.store.redis.format.RecordKind;
import io.github.sessiontimer.internal.store.redis.script.PackedList;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a call does to one timer, as lib/fast-calls.lua takes it: a stop, a start, or a stop and then a start. What a start
 * stores is worked out here, by running the model on an empty entry, and the script only adds the time and the numbers.
 */
final class FastStep {

    /** Stands in the script's list for a timer whose call is not for the fast path. */
    static final PackedList NONE = new FastStep(OptionalLong.empty()).pack();

    private static final long MEASURING_STOP = 1;

    private final OptionalLong number;
    private boolean stops;
    private boolean measures;
    private byte @Nullable [] countdown;
    private RecordKind kind = RecordKind.PLAIN;
    private boolean restarts;
    private long span;
    private long earliest;
    private OptionalLong asOf = OptionalLong.empty();
    private OptionalLong validFrom = OptionalLong.empty();

    FastStep(OptionalLong number) {
        this.number = number;
    }

    /** Returns false if the command, or the step with it, is not for the fast path. */
    boolean add(Command<?> command, Caller caller, long roughlyNow) {
        if (command.timer().ordered() || !command.sequence().equals(number) || countdown != null) {
            return false;
        }
        if (command instanceof Command.Start start) {
            return addStart(start, caller, roughlyNow);
        }
        measures = command instanceof Command.MeasuredStop;
        boolean isFirstStop =
                !stops && (measures || command instanceof Command.Stop || command instanceof Command.MakeWay);
        stops = true;
        return isFirstStop;
    }

    private boolean addStart(Command.Start start, Caller caller, long roughlyNow) {
        String hours = start.absolute() ? null : start.hours();
        BusinessHours calendar = hours == null ? null : caller.calendars().apply(hours);
        boolean bodyVariesWithTime = start.absolute() && start.keepsTimeout();
        boolean deadlineMayBeCut =
                (start.absolute() || hours != null) && start.timer().maxLifetime() != null;
        // What a start with a time of its own stores does not depend on when it arrives.
        Backdating backdating = start.rules().backdating();
        asOf = backdating.startedAt().isPresent() ? backdating.startedAt() : caller.asOf();
        long left = start.time() - backdating.used();
        boolean countsBack = hours != null && left < 0;
        boolean stagesMayWaitForDeadline = start.absolute() && start.timer().listsStages();
        if ((hours != null && calendar == null)
                || (asOf.isEmpty()
                        && (bodyVariesWithTime || deadlineMayBeCut || countsBack || stagesMayWaitForDeadline))) {
            return false;
        }
        long anchor = asOf.orElse(calendar == null ? roughlyNow : DeadlineForecast.from(roughlyNow));
        Transition transition = new Transition(new Entry(), anchor, 0, caller);
        transition.apply(start);
        Countdown first = requireNonNull(transition.entry().current);
        kind = RecordKind.of(transition.entry());
        restarts = start.restart();
        span = first.dueAt - anchor;
        if (asOf.isEmpty() && start.absolute()) {
            standStillAt(start.time());
        } else if (asOf.isEmpty() && calendar != null) {
            DeadlineForecast forecast = DeadlineForecast.of(calendar, anchor, left, first.dueAt);
            if (forecast == null) {
                return false;
            } else if (!forecast.movesWithClock()) {
                standStillAt(first.dueAt);
            }
            validFrom = OptionalLong.of(anchor);
        }
        Set<String> movingStages = asOf.isPresent() ? Set.of() : movingStages(start, first, calendar, anchor);
        if (movingStages == null) {
            return false;
        }
        countdown = CountdownCodec.afterTimes(first, anchor, movingStages);
        return kind != RecordKind.HEADED;
    }

    /** Returns the listed stages whose deadlines move with the clock, or null if one neither does nor stands still. */
    private static @Nullable Set<String> movingStages(
            Command.Start start, Countdown first, @Nullable BusinessHours calendar, long anchor) {
        if (calendar == null || first.stageDeadlines.isEmpty()) {
            return first.stageDeadlines.keySet();
        }
        Set<String> moving = new HashSet<>(4);
        StagePlan plan = new StagePlan(start.timer(), first.ownStages);
        for (Map.Entry<String, Long> stage : first.stageDeadlines.entrySet()) {
            long after = stage.getKey().equals(first.stage)
                    ? 0
                    : plan.after(start.timer().stageOrFirst(stage.getKey()));
            long left =
                    Math.max(start.time(), after) - start.rules().backdating().used();
            DeadlineForecast forecast = DeadlineForecast.of(calendar, anchor, left, stage.getValue());
            if (forecast == null) {
                return null;
            } else if (forecast.movesWithClock()) {
                moving.add(stage.getKey());
            }
        }
        return moving;
    }

    private void standStillAt(long deadline) {
        span = 0;
        earliest = deadline;
    }

    /** Returns how many letters the script answers for it. */
    int letters() {
        return (stops ? 1 : 0) + (countdown == null ? 0 : 1);
    }

    /** Returns its part of a timer's steps. A number is split as a record's header has it, into five bytes and four. */
    PackedList pack() {
        long sortable = number.orElse(Long.MIN_VALUE) ^ Long.MIN_VALUE;
        return new PackedList(64 + (countdown == null ? 0 : countdown.length))
                .add(measures ? MEASURING_STOP : stops)
                .add((number.isPresent() ? 1L << 32 : 0) | sortable >>> 32)
                .add(sortable & 0xFFFF_FFFFL)
                .add(countdown == null ? false : countdown)
                .add(kind.code())
                .add(restarts)
                .add(span)
                .add(earliest)
                .add(asOf.isPresent() ? asOf.getAsLong() : false)
                .add(validFrom.isPresent() ? validFrom.getAsLong() : false);
    }
}
