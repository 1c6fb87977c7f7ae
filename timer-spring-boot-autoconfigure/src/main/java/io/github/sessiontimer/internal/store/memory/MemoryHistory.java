package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.model.HistoryNote;
import io.github.sessiontimer.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one timer remembers of its sessions. */
final class MemoryHistory {

    private final Supplier<String> instance;

    /** The session whose last change is the oldest comes first. */
    private final Map<String, List<HistoryNote>> bySession = new LinkedHashMap<>();

    private long keep;

    MemoryHistory(Supplier<String> instance) {
        this.instance = instance;
    }

    void write(String sessionId, Transaction.Update update, long now) {
        if (update.erasesHistory()) {
            bySession.remove(sessionId);
        }
        if (update.notes().isEmpty()) {
            return;
        }
        keep = Micros.of(update.timer().keepHistory());
        List<HistoryNote> notes = Objects.requireNonNullElseGet(bySession.remove(sessionId), ArrayList::new);
        for (HistoryNote note : update.notes()) {
            notes.add(note.by(instance.get()));
            if (notes.size() > HistoryNote.MAX_PER_SESSION) {
                notes.remove(HistoryNote.latestStart(notes) == 0 ? 1 : 0);
            }
        }
        bySession.put(sessionId, notes);
        sweep(now);
    }

    Stream<HistoryNote> of(String sessionId, long now) {
        return bySession.getOrDefault(sessionId, List.of()).stream().filter(note -> note.at() + keep > now);
    }

    void sweep(long now) {
        for (Iterator<List<HistoryNote>> oldestFirst = bySession.values().iterator(); oldestFirst.hasNext(); ) {
            List<HistoryNote> notes = oldestFirst.next();
            if (notes.get(notes.size() - 1).at() + keep > now) {
                return;
            }
            oldestFirst.remove();
        }
    }
}
