package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import io.github.sessiontimer.internal.store.marks.Marks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The marks of the store in memory. */
final class MemoryMarks implements Marks {

    private record Name(String ledger, String name) {}

    private record Kept(long position, long until) {}

    private final MemoryTimerStore store;
    private final Map<Name, Kept> marks = new LinkedHashMap<>();

    MemoryMarks(MemoryTimerStore store) {
        this.store = store;
    }

    /** Needs the store's lock, as {@link #save} and {@link #sweep} do. */
    void check(Mark mark, long now) {
        long position = marks.getOrDefault(new Name(mark.ledger(), mark.name()), new Kept(0, 0))
                .position();
        if (position >= mark.position()) {
            throw new MarkRefusedException(MarkRefusedException.Reason.REPEATED);
        } else if (position < mark.after()) {
            throw new MarkRefusedException(MarkRefusedException.Reason.EARLY);
        } else if (mark.validity() != null
                && (now < mark.validity().notBefore() || now > mark.validity().notAfter())) {
            throw new MarkRefusedException(MarkRefusedException.Reason.LATE);
        }
    }

    void save(Mark mark, long now) {
        long until = mark.keptUntil().orElse(now + Micros.of(Mark.REMEMBERED));
        marks.put(new Name(mark.ledger(), mark.name()), new Kept(mark.position(), until));
    }

    void sweep(long now) {
        marks.values().removeIf(kept -> kept.until() <= now);
    }

    @Override
    public CompletableFuture<List<String>> keptUntil(int shard, String ledger, long time, int offset, int limit) {
        return store.atomically(now -> marks.entrySet().stream()
                .filter(mark ->
                        mark.getKey().ledger().equals(ledger) && mark.getValue().until() == time)
                .map(mark -> mark.getKey().name())
                .skip(offset)
                .limit(limit)
                .toList());
    }

    @Override
    public CompletableFuture<Void> keepFor(int shard, String ledger, List<String> names, Duration span) {
        return CompletableFuture.allOf(store.atomically(now -> {
            for (String name : names) {
                marks.computeIfPresent(
                        new Name(ledger, name), (same, kept) -> new Kept(kept.position(), now + Micros.of(span)));
            }
            return names;
        }));
    }

    /** No other instance shares this store. */
    @Override
    public CompletableFuture<Long> takeTurn(String ledger, String name, long heldUntil, Duration span) {
        return store.atomically(now -> now + Micros.of(span));
    }
}
