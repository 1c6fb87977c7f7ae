package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the model makes of a read: the results of a call and of its followers, and the writes that make them true. */
final class Decision {

    private final List<Runnable> completions = new ArrayList<>(1);
    private final Map<TimerDefinition, Poll.Burial> buried = new HashMap<>(0);
    private final List<Request> writes = new ArrayList<>(2);
    private boolean changesAnything;

    Decision(Call leader, Read read, String instance) {
        Transaction transaction = new Transaction(
                read.now(), read.ticket(), timer -> entryOf(read, timer).entry());
        for (Call call : leader.withFollowers()) {
            try {
                List<Object> results = transaction.apply(call.change);
                completions.add(() -> call.results.complete(results));
            } catch (RuntimeException e) {
                // A follower has not seen the entries as they were read, so it cannot come back with that read.
                RuntimeException failure = e instanceof CalendarNeededException needed && leader.followers.isEmpty()
                        ? new Read.NeedsCalendar(needed.hours(), read)
                        : e;
                completions.add(() -> call.results.completeExceptionally(failure));
            }
        }
        // With a mark, even a change that leaves the entries alone has to be recorded. One that has failed has not.
        changesAnything = leader.change.mark() != null && !transaction.updates().isEmpty();
        for (TimerDefinition timer : leader.timers) {
            addWrite(leader, timer, entryOf(read, timer), transaction.updates().get(timer.name()), instance);
        }
    }

    private void addWrite(
            Call leader,
            TimerDefinition timer,
            StoredEntry stored,
            Transaction.@Nullable Update update,
            String instance) {
        if (update == null) {
            writes.add(EntryWrite.unchanged(stored));
            return;
        }
        boolean repairs = stored.corrupt() || leader.change.commands().get(0) instanceof Command.Recover;
        changesAnything |= repairs || update.changesAnything();
        writes.add(
                repairs || update.changesAnything()
                        ? EntryWrite.ifUnchanged(leader.encodedSessionId, stored, update, instance, repairs)
                        : EntryWrite.unchanged(stored));
        if (stored.corrupt()) {
            buried.put(
                    timer,
                    Poll.Burial.of(
                            timer, leader.sessionId, stored.entry().deadLetters.get(0)));
        }
    }

    private static StoredEntry entryOf(Read read, TimerDefinition timer) {
        return requireNonNull(read.entries().get(timer.name()));
    }

    /** Returns false if the results hold already, as of the read. */
    boolean changesAnything() {
        return changesAnything;
    }

    /** Returns a write for each of the call's timers. */
    List<Request> writes() {
        return writes;
    }

    /** Tells the callers, and reports the dead letters that corrupt records have become. */
    void complete(BiConsumer<TimerDefinition, Poll.Burial> burials) {
        buried.forEach(burials);
        completions.forEach(Runnable::run);
    }
}
