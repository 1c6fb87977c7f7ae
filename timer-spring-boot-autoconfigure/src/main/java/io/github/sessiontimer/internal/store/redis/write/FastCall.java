package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Transition;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.redis.format.CountdownCodec;
import io.github.sessiontimer.internal.store.redis.format.RecordCodec;
import io.github.sessiontimer.internal.store.redis.format.RecordKind;
import io.github.sessiontimer.internal.store.redis.script.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A call as lib/fast-calls.lua takes it. What a start stores is worked out here, by running the model on an empty entry,
 * and the script only adds the time and the numbers.
 */
final class FastCall {

    private final List<List<Object>> steps = new ArrayList<>(2);
    private final Change change;
    private final long roughlyNow;

    /** The times of Redis for which the deadlines in business hours hold. */
    private long validFrom;

    private long validUntil = Long.MAX_VALUE;

    private FastCall(Change change, long roughlyNow) {
        this.change = change;
        this.roughlyNow = roughlyNow;
    }

    /** Returns null unless the call has only ordinary starts and stops, all with the same number or with none. */
    static @Nullable FastCall of(Change change, List<TimerDefinition> timers, long roughlyNow) {
        FastCall call = new FastCall(change, roughlyNow);
        for (Command<?> command : change.commands()) {
            int slot = 1 + Call.placeOf(command.timer(), timers);
            if (command.timer().ordered() || !command.sequence().equals(call.number())) {
                return null;
            } else if (command instanceof Command.Stop || command instanceof Command.MakeWay) {
                call.steps.add(List.of(slot));
            } else if (!(command instanceof Command.Start start && call.addStart(slot, start))) {
                return null;
            }
        }
        return call;
    }

    private OptionalLong number() {
        return change.commands().get(0).sequence();
    }

    private boolean addStart(int slot, Command.Start start) {
        String hours = start.absolute() ? null : start.hours();
        BusinessHours calendar =
                hours == null ? null : change.caller().calendars().apply(hours);
        boolean isFixed = change.caller().asOf().isPresent();
        boolean bodyVariesWithTime = start.absolute() && start.keepsTimeout();
        boolean deadlineMayBeCut =
                (start.absolute() || hours != null) && start.timer().maxLifetime() != null;
        if ((hours != null && calendar == null) || (!isFixed && (bodyVariesWithTime || deadlineMayBeCut))) {
            return false;
        }
        long anchor = change.caller().asOf().orElse(calendar == null ? roughlyNow : DeadlineForecast.from(roughlyNow));
        Transition transition = new Transition(new Entry(), anchor, 0, change.caller());
        transition.apply(start);
        RecordKind kind = RecordKind.of(transition.entry());
        Countdown first = requireNonNull(transition.entry().current);
        long span = first.dueAt - anchor;
        long earliest = 0;
        if (start.absolute() && !isFixed) {
            span = 0;
            earliest = start.time();
        } else if (calendar != null && !isFixed) {
            DeadlineForecast forecast = DeadlineForecast.of(calendar, anchor, start.time(), first.dueAt);
            if (forecast == null) {
                return false;
            }
            validFrom = anchor;
            validUntil = forecast.until();
            span = forecast.movesWithClock() ? span : 0;
            earliest = forecast.movesWithClock() ? 0 : first.dueAt;
        }
        steps.add(List.of(
                slot,
                span,
                earliest,
                start.restart(),
                kind.code(),
                Objects.requireNonNullElse(first.stage, ""),
                Objects.requireNonNullElse(first.group, ""),
                CountdownCodec.body(first, anchor)));
        return kind != RecordKind.HEADED;
    }

    void describe(Request call) {
        call.put("steps", steps);
        if (number().isPresent()) {
            call.put("number", RecordCodec.encode(number()));
        }
        change.caller().asOf().ifPresent(time -> call.put("asOf", time));
        if (validUntil != Long.MAX_VALUE) {
            call.put("validFrom", validFrom).put("validUntil", validUntil);
        }
    }

    /** Reads the script's letter for each step. */
    List<Object> results(byte[] letters) {
        Object[] results = new Object[letters.length];
        for (int i = 0; i < letters.length; i++) {
            if (change.commands().get(i) instanceof Command.Start) {
                results[i] = letters[i] == 'S'
                        ? StartResult.STARTED
                        : letters[i] == 'R' ? StartResult.RESTARTED : StartResult.ALREADY_RUNNING;
            } else {
                results[i] = letters[i] == 'S' ? StopResult.STOPPED : StopResult.NOT_FOUND;
            }
        }
        return List.of(results);
    }
}
