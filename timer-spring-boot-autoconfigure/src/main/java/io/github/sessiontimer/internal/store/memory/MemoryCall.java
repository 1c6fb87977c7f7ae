package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.OutboxStore;
import io.github.sessiontimer.internal.store.RowCopy;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies the commands of one call, all or none, as lib/calls.lua and lib/rehearsals.lua do. */
final class MemoryCall {

    /** The row of the outbox that the call comes from, if any. */
    final @Nullable RowCopy row;

    private final Function<TimerDefinition, TimerTable> tables;
    private final String sessionId;
    private final List<? extends Command<?>> commands;
    private final long now;
    private final @Nullable OpenTimeAnswers answers;
    private final OpenTime openTime;

    MemoryCall(
            Function<TimerDefinition, TimerTable> tables,
            String sessionId,
            List<? extends Command<?>> commands,
            long now) {
        this.tables = tables;
        this.sessionId = sessionId;
        this.commands = commands;
        this.now = now;
        this.answers = !commands.isEmpty() && commands.get(0) instanceof Command.AsOf asOf ? asOf.answers() : null;
        this.row = !commands.isEmpty() && commands.get(0) instanceof Command.AsOf asOf ? asOf.row() : null;
        this.openTime = new OpenTime(answers == null ? Map.of() : answers.byQuestion());
    }

    /** Returns the results, or throws an {@link OpenTimeNeededException} before it has changed anything. */
    List<Object> apply() {
        if (commands.stream().anyMatch(Command::mayAsk)) {
            rehearse();
        }
        List<Object> results = new ArrayList<>();
        for (Command<?> command : commands) {
            TimerTable table = tables.apply(command.timer());
            Entry stored = table.take(sessionId, now);
            CallTransitions transitions = transitions(table, command, stored);
            MemoryHistory.Before before = new MemoryHistory.Before(transitions.entry());
            Object result = transitions.apply(command);
            Entry after = changesNothing(command, result) ? stored : transitions.entry();
            table.put(after, now);
            table.history.noteCall(command, result, before, after, now);
            results.add(result);
        }
        return results;
    }

    private void rehearse() {
        Map<TimerTable, Entry> copies = new HashMap<>();
        for (Command<?> command : commands) {
            TimerTable table = tables.apply(command.timer());
            Entry copy = copies.computeIfAbsent(table, unseen -> table.copyOf(sessionId, now));
            CallTransitions transitions = transitions(table, command, copy);
            transitions.apply(command);
            Entry changed = transitions.entry();
            copies.put(table, TimerTable.isForgotten(changed, now) ? new Entry(sessionId) : changed);
        }
        if (!openTime.missing.isEmpty()) {
            throw new OpenTimeNeededException(now, openTime.missing);
        }
    }

    /** Such a command leaves a provisional claim standing. */
    private static boolean changesNothing(Command<?> command, Object result) {
        if (command instanceof Command.Start start) {
            return result == StartResult.STALE
                    || (result == StartResult.ALREADY_RUNNING
                            && start.sequence().isEmpty());
        }
        return command instanceof Command.AsOf || result.equals(false);
    }

    /** Returns a copy of the entry as it was before a provisional claim, as lib/provisional-claims.lua does. */
    private Entry withoutProvisionalClaim(TimerTable table, Command<?> command, Entry entry) {
        String token = entry.token;
        if (token == null || !token.endsWith(OutboxStore.PROVISIONAL) || command instanceof Command.Status) {
            return entry;
        }
        return new DeliveryTransitions(table, command.timer(), now)
                .settle(entry.copy(), new Settlement.Release(new Lease(sessionId, token), entry.attempt == 1));
    }

    /** A command that counts from an earlier time never counts from before a pause. */
    private CallTransitions transitions(TimerTable table, Command<?> command, Entry stored) {
        Entry entry = withoutProvisionalClaim(table, command, stored);
        long time = answers != null && command.countsTime() ? Math.max(answers.asOf(), entry.paused.orElse(0)) : now;
        return new CallTransitions(table, command.timer(), entry, time, openTime);
    }
}
