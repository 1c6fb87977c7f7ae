package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a start does. */
record Starts(Step step, Command.Start start) {

    StartResult apply() {
        Entry entry = step.entry;
        if (start.sequence().isPresent()) {
            if (step.hasSeen(Numbers::highestStart, start.sequence())
                    || step.hasSeen(Numbers::highestStop, start.sequence())) {
                step.note("stale", "a late start", step.stage(), start.sequence(), entry.current);
                return StartResult.STALE;
            }
            entry.numbers = entry.numbers.withStart(start.sequence());
        }
        if (start.restart()) {
            entry.owed.clear();
        }
        Countdown current = entry.current;
        if (current != null && start.restart() && step.running() != null && hasLifetimeLeft(current)) {
            return restart(current);
        }
        if (current != null && !current.isInLastDelivery(step.timer)) {
            return join(current);
        }
        if (current != null && !start.restart()) {
            entry.owe(current);
        }
        boolean paused = entry.numbers.isPausedAfter(start.sequence());
        begin(
                firstStage(paused ? OptionalLong.of(step.now) : OptionalLong.empty(), OptionalLong.empty()),
                HistoryNote.STARTED);
        return StartResult.STARTED;
    }

    /** The deadline stands even if it has passed, or lies past the lifetime. */
    StartResult adopt() {
        Countdown first = firstStage(OptionalLong.empty(), OptionalLong.empty());
        first.dueAt = start.time();
        first.cutByLifetime = false;
        begin(first, HistoryNote.STARTED);
        return StartResult.STARTED;
    }

    private boolean hasLifetimeLeft(Countdown current) {
        return current.clockAt(step.now) < current.lifetimeEnd.orElse(Long.MAX_VALUE);
    }

    /** The lifetime goes on, so the timer still rests on the start that began it. */
    private StartResult restart(Countdown current) {
        Entry entry = step.entry;
        OptionalLong restsOn = entry.restsOn;
        Countdown own = firstStage(current.pausedAt, OptionalLong.empty());
        boolean sharesLifetime = current.lifetimeEnd.isPresent();
        begin(sharesLifetime ? firstStage(current.pausedAt, current.lifetimeEnd) : own, "restarted");
        if (sharesLifetime && start.sequence().isPresent()) {
            entry.restsOn = restsOn;
            entry.successor = own;
        }
        return StartResult.RESTARTED;
    }

    /** The timer keeps its deadline. A restart comes here once {@code max-lifetime} is used up. */
    private StartResult join(Countdown current) {
        if (start.sequence().isPresent()) {
            step.entry.successor = firstStage(current.pausedAt, OptionalLong.empty());
        }
        if (start.restart()) {
            current.payload = Blob.of(start.payload());
            current.trace = start.rules().trace();
            current.group = group();
        }
        return StartResult.ALREADY_RUNNING;
    }

    private void begin(Countdown countdown, String action) {
        Entry entry = step.entry;
        countdown.ticket = step.ticket();
        entry.current = countdown;
        entry.successor = null;
        entry.restsOn = start.sequence();
        entry.fired = null;
        step.note(action, "", countdown.stage, countdown);
    }

    private Countdown firstStage(OptionalLong pausedAt, OptionalLong lifetimeEnd) {
        TimerDefinition timer = step.timer;
        Countdown first = new Countdown();
        first.pausedAt = pausedAt;
        first.ownStages = start.rules().stages();
        first.stage = timer.staged() ? timer.storedStage(first.plan(timer).first()) : null;
        first.sequence = start.sequence();
        first.payload = Blob.of(start.payload());
        first.group = group();
        first.trace = start.rules().trace();
        first.hours = start.hours();

        OptionalLong startedAt = start.rules().backdating().startedAt();
        long used = start.rules().backdating().used();
        long from = pausedAt.orElse(startedAt.orElse(step.now));
        if (pausedAt.isPresent() && startedAt.isPresent()) {
            used += step.deadlines.between(first.hours, startedAt.getAsLong(), from);
        }
        Duration lifetime = timer.maxLifetime();
        first.lifetimeEnd = lifetimeEnd.isPresent() || lifetime == null
                ? lifetimeEnd
                : OptionalLong.of(Math.max(0, from - used + Micros.of(lifetime)));
        if (timer.stagesFromStart() || first.hours != null) {
            first.origin = OptionalLong.of(from);
            first.usedBeforeOrigin = used;
        }
        if (start.keepsTimeout()) {
            first.ownTimeout = OptionalLong.of(
                    start.absolute() ? Math.max(0, start.time() - startedAt.orElse(step.now)) : start.time());
        }
        if (!start.absolute()) {
            step.deadlines.set(first, from, start.time() - used, first.lifetimeEnd);
        } else if (startedAt.isPresent() && pausedAt.isEmpty()) {
            step.deadlines.setAtPast(first, start.time());
        } else {
            step.deadlines.setAt(first, start.time());
        }
        return first;
    }

    /** A restart that names no group keeps the one that the timer has. */
    private @Nullable String group() {
        String named = start.rules().group();
        return named == null && start.restart() && step.entry.current != null ? step.entry.current.group : named;
    }
}
