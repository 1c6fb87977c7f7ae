package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Applies one command to one session's timer, as lib/call-transitions.lua does. */
final class CallTransitions {

    private final TimerTable table;
    private final TimerDefinition timer;
    private final long now;
    private final Deadlines deadlines;
    private Entry entry;

    /** {@code now} is the time that the command counts from. */
    CallTransitions(TimerTable table, TimerDefinition timer, Entry entry, long now, OpenTime openTime) {
        this.table = table;
        this.timer = timer;
        this.now = now;
        this.deadlines = new Deadlines(openTime, now);
        this.entry = entry;
    }

    /** Returns the entry to store. */
    Entry entry() {
        return entry;
    }

    Object apply(Command<?> command) {
        if (command instanceof Command.Start start) {
            return start(start);
        } else if (command instanceof Command.Stop stop) {
            return stop(stop.sequence());
        } else if (command instanceof Command.StopInGroup stop) {
            return stopInGroup(stop.group());
        } else if (command instanceof Command.Pause) {
            return pause();
        } else if (command instanceof Command.Resume) {
            return resume();
        } else if (command instanceof Command.Reschedule change) {
            return reschedule(change);
        } else if (command instanceof Command.FireNow) {
            return fireNow();
        } else if (command instanceof Command.AsOf) {
            return true;
        } else if (command instanceof Command.Replay) {
            return replay();
        } else if (command instanceof Command.Discard) {
            return discard();
        } else if (command instanceof Command.Import) {
            throw new IllegalArgumentException("The store in memory has no outside to import from.");
        }
        return status().map(status -> new StoredStatus(status, inHours()));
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
            replaceWith(firstStage(start, OptionalLong.empty(), OptionalLong.empty()));
            return StartResult.STARTED;
        }
        if (start.restart() && entry.paused.orElse(now) < entry.limit.orElse(Long.MAX_VALUE)) {
            Entry restarted = firstStage(start, entry.paused, entry.limit);
            if (sequence.isPresent() && entry.limit.isPresent()) {
                restarted.firstSequence = entry.firstSequence;
                restarted.successor = firstStage(start, entry.paused, OptionalLong.empty());
            }
            replaceWith(restarted);
            return StartResult.RESTARTED;
        }
        if (sequence.isPresent()) {
            entry.successor = firstStage(start, entry.paused, OptionalLong.empty());
        }
        return StartResult.ALREADY_RUNNING;
    }

    private Entry firstStage(Command.Start start, OptionalLong paused, OptionalLong limit) {
        long from = paused.orElse(now);
        long span = start.absolute() ? Math.max(0, start.time() - now) : start.time();
        Duration lifetime = timer.maxLifetime();
        Entry first = new Entry(entry.sessionId);
        first.limit = limit.isPresent() || lifetime == null ? limit : OptionalLong.of(from + Micros.of(lifetime));
        first.due = Math.min(from + span, first.limit.orElse(Long.MAX_VALUE));
        first.stage = timer.staged() ? new StagePlan(timer, start.rules().stages()).first() : null;
        first.group = start.group();
        first.trace = start.rules().trace();
        first.sequence = start.sequence();
        first.firstSequence = start.sequence();
        first.timeout = start.keepsTimeout() ? OptionalLong.of(span) : OptionalLong.empty();
        first.payload = start.payload() == null ? null : start.payload().clone();
        first.stages = start.rules().stages();
        first.hours = start.hours();
        first.origin = timer.stagesFromStart() ? OptionalLong.of(from) : OptionalLong.empty();
        if (first.hours != null) {
            deadlines.countFirstStage(first, start, paused);
        }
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

    private boolean stopInGroup(String group) {
        if (!group.equals(entry.group)) {
            return false;
        }
        entry = entry.stopped(timer, now);
        return true;
    }

    private boolean pause() {
        if (entry.paused.isPresent() || !entry.isRunning()) {
            return false;
        }
        deadlines.pause(entry, entry.state == State.PENDING);
        if (entry.successor != null) {
            deadlines.pause(entry.successor, true);
        }
        entry.paused = OptionalLong.of(now);
        return true;
    }

    private boolean resume() {
        if (entry.paused.isEmpty()) {
            return false;
        }
        endPause();
        if (entry.state == State.PENDING) {
            deadlines.resume(entry);
        }
        return true;
    }

    private void endPause() {
        if (entry.state == State.PENDING) {
            entry.due = shift(entry.due);
        } else if (entry.state == State.RETRYING) {
            entry.at = shift(entry.at);
        }
        entry.limit = shift(entry.limit);
        entry.origin = shiftOrigin(entry.origin);
        Entry successor = entry.successor;
        if (successor != null) {
            successor.due = shift(successor.due);
            successor.limit = shift(successor.limit);
            successor.origin = shiftOrigin(successor.origin);
            deadlines.resume(successor);
            // An event's id is made of its deadline, so a successor that is overdue too must not get the entry's.
            if (successor.due == now) {
                successor.due = now - 1;
            }
        }
        entry.paused = OptionalLong.empty();
    }

    private OptionalLong shiftOrigin(OptionalLong origin) {
        return origin.isPresent()
                ? OptionalLong.of(Math.max(0, origin.getAsLong() + now - entry.paused.orElse(now)))
                : origin;
    }

    /** Returns the time that is as far ahead now as this one was when the timer was paused. */
    private long shift(long time) {
        return now + Math.max(0, time - entry.paused.orElse(now));
    }

    private OptionalLong shift(OptionalLong time) {
        return time.isPresent() ? OptionalLong.of(shift(time.getAsLong())) : time;
    }

    private boolean reschedule(Command.Reschedule change) {
        if (!entry.isRunning()) {
            return false;
        }
        entry = new Reschedules(table, change, deadlines).apply(entry);
        return true;
    }

    /** What is due already keeps its place in a backlog, unless it might then be too late to be delivered. */
    private boolean fireNow() {
        if (entry.state != State.PENDING && entry.state != State.RETRYING) {
            return false;
        }
        if (entry.paused.isPresent()) {
            endPause();
        }
        if (entry.state == State.RETRYING) {
            entry.at = Math.min(entry.at, now);
        } else if (entry.due > now || timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE) {
            entry.due = now;
            entry.since = OptionalLong.empty();
            entry.ticket = table.ticket(timer);
        }
        return true;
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

    private StoredStatus.@Nullable InHours inHours() {
        if (entry.hours == null || entry.state != State.PENDING) {
            return null;
        }
        OptionalLong latest = entry.paused.isPresent() && entry.capped ? shift(entry.limit) : OptionalLong.empty();
        return new StoredStatus.InHours(entry.hours, now, latest.orElse(Long.MAX_VALUE));
    }

    private static boolean isAtLeast(OptionalLong seen, OptionalLong number) {
        return seen.isPresent() && seen.getAsLong() >= number.getAsLong();
    }

    private static boolean isAbove(OptionalLong seen, OptionalLong number) {
        return seen.isPresent() && seen.getAsLong() > number.getAsLong();
    }
}
