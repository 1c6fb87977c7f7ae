package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.HistoryNote;
import io.github.sessiontimer.internal.model.Transition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs changes of one session through the model, at one time, and collects what a store then has to write. */
public final class Transaction {

    /**
     * What becomes of one timer.
     *
     * @param notes to add to the history, after erasing that if {@code erasesHistory}
     */
    public record Update(
            TimerDefinition timer, Entry entry, boolean changesEntry, List<HistoryNote> notes, boolean erasesHistory) {

        public static Update of(TimerDefinition timer, Transition transition) {
            return new Update(
                    timer,
                    transition.entry(),
                    transition.changesEntry(),
                    transition.notes(),
                    transition.erasesHistory());
        }

        public boolean changesAnything() {
            return changesEntry || erasesHistory || !notes.isEmpty();
        }

        private Update then(Update later) {
            List<HistoryNote> all = new ArrayList<>(later.erasesHistory ? List.of() : notes);
            all.addAll(later.notes);
            return new Update(
                    timer, later.entry, changesEntry || later.changesEntry, all, erasesHistory || later.erasesHistory);
        }
    }

    private final long now;
    private final long ticket;
    private final Function<TimerDefinition, Entry> stored;
    private final Map<String, Update> updates = new LinkedHashMap<>(4);

    public Transaction(long now, long ticket, Function<TimerDefinition, Entry> stored) {
        this.now = now;
        this.ticket = ticket;
        this.stored = stored;
    }

    /** Returns a result for each command. If it throws, as for a missing calendar, the change has had no effect. */
    public List<Object> apply(Change change) {
        Map<String, Transition> transitions = new HashMap<>(4);
        List<Object> results = new ArrayList<>(change.commands().size());
        for (Command<?> command : change.commands()) {
            Transition transition = transitions.computeIfAbsent(
                    command.timer().name(),
                    name -> new Transition(entryOf(command.timer()), now, ticket, change.caller()));
            results.add(transition.apply(command));
        }
        for (Command<?> command : change.commands()) {
            Transition transition = transitions.remove(command.timer().name());
            if (transition != null) {
                updates.merge(command.timer().name(), Update.of(command.timer(), transition), Update::then);
            }
        }
        return results;
    }

    /** Returns an update for each timer that a change has looked at, by its name. */
    public Map<String, Update> updates() {
        return updates;
    }

    private Entry entryOf(TimerDefinition timer) {
        Update earlier = updates.get(timer.name());
        return earlier == null ? stored.apply(timer) : earlier.entry();
    }
}
