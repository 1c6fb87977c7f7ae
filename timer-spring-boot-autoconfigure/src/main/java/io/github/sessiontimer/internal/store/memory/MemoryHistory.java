package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one timer remembers of its sessions, as lib/history.lua does. */
final class MemoryHistory {

    private final Supplier<String> instance;

    /** The session whose last change is the oldest comes first. */
    private final Map<String, Deque<HistoryNote>> bySession = new LinkedHashMap<>();

    private long keep;

    MemoryHistory(Supplier<String> instance) {
        this.instance = instance;
    }

    /** What a note tells of the entry as it was before the change. */
    record Before(@Nullable String stage, OptionalLong sequence) {

        Before(Entry entry) {
            this(entry.state == Entry.State.ENDED ? null : entry.stage, entry.sequence);
        }
    }

    void noteCall(Command<?> command, Object result, Before before, Entry after, long now) {
        String action = actionOf(command, result);
        if (action == null) {
            return;
        }
        Before about = before;
        if (command instanceof Command.Start start) {
            about = new Before(result == StartResult.STALE ? before.stage() : after.stage, start.sequence());
        } else if (command instanceof Command.Stop stop) {
            about = new Before(before.stage(), stop.sequence());
        }
        note(command.timer(), action, textOf(command, result), about, after, now);
    }

    private static @Nullable String actionOf(Command<?> command, Object result) {
        if (result instanceof StartResult started) {
            return started == StartResult.ALREADY_RUNNING
                    ? null
                    : started.name().toLowerCase(Locale.ROOT);
        } else if (result instanceof StopResult stopped) {
            return switch (stopped) {
                case STOPPED, FIRING -> "stopped";
                case STALE -> "stale";
                case NOT_FOUND -> null;
            };
        } else if (!result.equals(true)) {
            return null;
        } else if (command instanceof Command.Pause) {
            return "paused";
        } else if (command instanceof Command.Resume) {
            return "resumed";
        } else if (command instanceof Command.Replay) {
            return "replayed";
        } else if (command instanceof Command.Discard) {
            return "discarded";
        } else if (command instanceof Command.Reschedule || command instanceof Command.FireNow) {
            return "rescheduled";
        }
        return command instanceof Command.StopInGroup ? "stopped" : null;
    }

    private static String textOf(Command<?> command, Object result) {
        if (result == StartResult.STALE) {
            return "a late start";
        } else if (result == StopResult.STALE) {
            return "a late stop";
        } else if (result == StopResult.FIRING) {
            return "while a handler had it";
        } else if (command instanceof Command.FireNow) {
            return "fired now";
        }
        return command instanceof Command.StopInGroup ? "with its group" : "";
    }

    void noteLostLease(TimerDefinition timer, Entry after, long now) {
        note(
                timer,
                after.state == Entry.State.DEAD ? "dead" : "failed",
                "its lease ran out",
                new Before(after),
                after,
                now);
    }

    void note(TimerDefinition timer, String action, String text, Before before, Entry after, long now) {
        if (timer.keepHistory().isZero()) {
            return;
        }
        keep = Micros.of(timer.keepHistory());
        Deque<HistoryNote> notes = Objects.requireNonNullElseGet(bySession.remove(after.sessionId), ArrayDeque::new);
        notes.addLast(
                new HistoryNote(now, action, before.stage(), before.sequence(), nextOf(after), instance.get(), text));
        if (notes.size() > HistoryNote.MAX_PER_SESSION) {
            notes.removeFirst();
        }
        bySession.put(after.sessionId, notes);
        sweep(now);
    }

    private static OptionalLong nextOf(Entry entry) {
        return switch (entry.listedState()) {
            case PENDING -> OptionalLong.of(entry.due);
            case RETRYING -> OptionalLong.of(entry.at);
            default -> OptionalLong.empty();
        };
    }

    Stream<HistoryNote> of(String sessionId, long now) {
        return Stream.ofNullable(bySession.get(sessionId))
                .flatMap(Deque::stream)
                .filter(note -> note.at() + keep > now);
    }

    void sweep(long now) {
        var oldestFirst = bySession.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().getLast().at() + keep <= now) {
            oldestFirst.remove();
        }
    }
}
