package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** Applies one command to one session's timer, as lib/call-transitions.lua does. */
final class CallTransitions {

    private final TimerTable table;
    private final TimerDefinition timer;
    private final long now;
    private Entry entry;

    private CallTransitions(TimerTable table, TimerDefinition timer, String sessionId, long now) {
        this.table = table;
        this.timer = timer;
        this.now = now;
        this.entry = table.take(sessionId, now);
    }

    static Object apply(TimerTable table, String sessionId, Command<?> command, long now) {
        CallTransitions transitions = new CallTransitions(table, command.timer(), sessionId, now);
        Object result = transitions.apply(command);
        table.put(transitions.entry, now);
        return result;
    }

    private Object apply(Command<?> command) {
        if (command instanceof Command.Start start) {
            return start(start);
        } else if (command instanceof Command.Stop stop) {
            return stop(stop.sequence());
        } else if (command instanceof Command.Pause) {
            return pause();
        } else if (command instanceof Command.Resume) {
            return resume();
        } else if (command instanceof Command.Replay) {
            return replay();
        } else if (command instanceof Command.Discard) {
            return discard();
        } else if (command instanceof Command.Import) {
            throw new IllegalArgumentException("The store in memory has no outside to import from.");
        }
        return status().map(status -> new StoredStatus(status, null));
    }

    private StartResult start(Command.Start start) {
        OptionalLong sequence = start.sequence();
        if (sequence.isPresent()) {
            if (isAtLeast(entry.high, sequence) || isAtLeast(entry.stopped, sequence)) {
                return StartResult.STALE;
            }
            entry.high = sequence;
        }
        if (!entry.isRunning()) {
            replaceWith(firstStage(start, now, OptionalLong.empty()));
            return StartResult.STARTED;
        }
        long from = entry.paused.orElse(now);
        if (start.restart() && from < entry.limit.orElse(Long.MAX_VALUE)) {
            Entry restarted = firstStage(start, from, entry.limit);
            if (sequence.isPresent() && entry.limit.isPresent()) {
                restarted.firstSequence = entry.firstSequence;
                restarted.successor = firstStage(start, from, OptionalLong.empty());
            }
            replaceWith(restarted);
            return StartResult.RESTARTED;
        }
        if (sequence.isPresent()) {
            entry.successor = firstStage(start, from, OptionalLong.empty());
        }
        return StartResult.ALREADY_RUNNING;
    }

    private Entry firstStage(Command.Start start, long from, OptionalLong limit) {
        long span = start.absolute() ? Math.max(0, start.time() - now) : start.time();
        Duration lifetime = timer.maxLifetime();
        Entry first = new Entry(entry.sessionId);
        first.limit = limit.isPresent() || lifetime == null ? limit : OptionalLong.of(from + Micros.of(lifetime));
        first.due = Math.min(from + span, first.limit.orElse(Long.MAX_VALUE));
        first.stage = timer.staged() ? timer.firstStage().name() : null;
        first.sequence = start.sequence();
        first.firstSequence = start.sequence();
        first.timeout = start.keepsTimeout() ? OptionalLong.of(span) : OptionalLong.empty();
        first.payload = start.payload() == null ? null : start.payload().clone();
        return first;
    }

    private void replaceWith(Entry next) {
        next.state = State.PENDING;
        next.high = entry.high;
        next.stopped = entry.stopped;
        next.ticket = table.ticket(timer);
        next.paused = entry.isRunning() ? entry.paused : OptionalLong.empty();
        entry = next;
    }

    private StopResult stop(OptionalLong sequence) {
        if (sequence.isPresent()) {
            if (isAtLeast(entry.stopped, sequence)) {
                return StopResult.STALE;
            }
            entry.stopped = sequence;
            if (entry.state == State.ENDED) {
                entry.at = Math.max(entry.at, now + Micros.of(timer.remember()));
            }
            if (isAbove(entry.high, sequence)) {
                if (entry.successor != null && !isAbove(entry.firstSequence, sequence)) {
                    handOverTo(entry.successor);
                }
                return StopResult.STALE;
            }
        }
        State state = entry.state;
        if (state == State.ENDED) {
            // This stop also ends the highest start, which no late stop may bring back.
            entry.successor = null;
            return StopResult.NOT_FOUND;
        }
        entry = entry.stopped(timer, now);
        return state == State.FIRING ? StopResult.FIRING : StopResult.STOPPED;
    }

    private void handOverTo(Entry successor) {
        if (entry.hasDeadlineOf(successor)) {
            // That deadline must not be delivered twice. Only the lifetime was the earlier start's.
            entry.limit = successor.limit;
            entry.firstSequence = entry.sequence;
            entry.successor = null;
        } else {
            replaceWith(successor);
        }
    }

    private boolean pause() {
        if (entry.paused.isPresent() || !entry.isRunning()) {
            return false;
        }
        entry.paused = OptionalLong.of(now);
        return true;
    }

    private boolean resume() {
        if (entry.paused.isEmpty()) {
            return false;
        }
        if (entry.state == State.PENDING) {
            entry.due = shift(entry.due);
        } else if (entry.state == State.RETRYING) {
            entry.at = shift(entry.at);
        }
        entry.limit = shift(entry.limit);
        Entry successor = entry.successor;
        if (successor != null) {
            successor.due = shift(successor.due);
            successor.limit = shift(successor.limit);
        }
        entry.paused = OptionalLong.empty();
        return true;
    }

    /** Returns the time that is as far ahead now as this one was when the timer was paused. */
    private long shift(long time) {
        return now + Math.max(0, time - entry.paused.orElse(now));
    }

    private OptionalLong shift(OptionalLong time) {
        return time.isPresent() ? OptionalLong.of(shift(time.getAsLong())) : time;
    }

    private boolean replay() {
        if (entry.state != State.DEAD) {
            return false;
        }
        entry.retryAfter(0, now);
        entry.attempt = 0;
        entry.failures = 0;
        return true;
    }

    private boolean discard() {
        if (entry.state != State.DEAD) {
            return false;
        }
        entry = entry.finished(timer, false, now);
        return true;
    }

    private Optional<TimerStatus> status() {
        boolean paused = entry.paused.isPresent();
        return switch (entry.state) {
            case ENDED -> entry.fired > now ? status(TimerStatus.State.FIRED, entry.due, now) : Optional.empty();
            case FIRING -> status(TimerStatus.State.FIRING, entry.due, now);
            case DEAD -> status(TimerStatus.State.DEAD, entry.due, now);
            case RETRYING ->
                status(paused ? TimerStatus.State.PAUSED : TimerStatus.State.RETRYING, entry.due, shift(entry.at));
            case PENDING ->
                paused
                        ? status(TimerStatus.State.PAUSED, shift(entry.due), shift(entry.due))
                        : status(TimerStatus.State.PENDING, entry.due, shift(entry.due));
        };
    }

    private Optional<TimerStatus> status(TimerStatus.State state, long due, long next) {
        return Optional.of(new TimerStatus(
                state,
                timer.stageOrFirst(entry.stage),
                Micros.toInstant(due),
                Micros.toDuration(next - now),
                entry.attempt));
    }

    private static boolean isAtLeast(OptionalLong seen, OptionalLong number) {
        return seen.isPresent() && seen.getAsLong() >= number.getAsLong();
    }

    private static boolean isAbove(OptionalLong seen, OptionalLong number) {
        return seen.isPresent() && seen.getAsLong() > number.getAsLong();
    }
}
