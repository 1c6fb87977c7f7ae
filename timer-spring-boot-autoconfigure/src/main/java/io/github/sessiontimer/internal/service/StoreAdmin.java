package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operator's calls. Not final, so that the application's aspects can proxy it. */
public class StoreAdmin implements SessionTimerAdmin {

    private final KnownTimers known;
    private final StoreCalls calls;
    private final TimerStore store;
    private final TimerLists lists;
    private final BulkActions bulk;
    private final GroupAdmin groups;
    private final Outbox outbox;

    public StoreAdmin(Settings settings, StoreCalls calls, Outbox outbox) {
        this.known = new KnownTimers(settings, calls.store());
        this.calls = calls;
        this.store = calls.store();
        this.lists = new TimerLists(known, calls);
        this.bulk = new BulkActions(calls);
        this.groups = new GroupAdmin(known, calls);
        this.outbox = outbox;
    }

    @Override
    public List<DeadLetter> deadLetters(String name, int page) {
        TimerDefinition timer = known.timer(name);
        if (page < 0) {
            throw new IllegalArgumentException("The page is " + page + ". Pages are counted from 0.");
        }
        List<CompletableFuture<TimerCounts>> counts = onEveryShard(shard -> store.counts(timer, shard));
        List<CompletableFuture<List<DeadLetter>>> parts = new ArrayList<>();
        long skip = (long) page * PAGE_SIZE;
        int room = PAGE_SIZE;
        for (int shard = 0; shard < counts.size() && room > 0; shard++) {
            long dead = calls.await(timer, counts.get(shard)).dead();
            if (dead > skip) {
                int take = (int) Math.min(room, dead - skip);
                parts.add(store.search().deadLetters(timer, shard, skip, take));
                room -= take;
            }
            skip = Math.max(0, skip - dead);
        }
        return parts.stream().flatMap(part -> calls.await(timer, part).stream()).toList();
    }

    @Override
    public boolean replay(String timer, String sessionId) {
        return calls.apply(sessionId, List.of(new Command.Replay(known.timer(timer), Long.MAX_VALUE))) > 0;
    }

    @Override
    public boolean discard(String timer, String sessionId) {
        return calls.apply(sessionId, List.of(new Command.Discard(known.timer(timer), Long.MAX_VALUE))) > 0;
    }

    @Override
    public void suspendDelivery(String timer) {
        suspend(known.timer(timer), true);
    }

    @Override
    public void resumeDelivery(String timer) {
        suspend(known.timer(timer), false);
    }

    @Override
    public TimerPage list(TimerQuery query) {
        return lists.list(query);
    }

    @Override
    public long count(TimerQuery query) {
        return lists.count(query);
    }

    @Override
    public long stopGroup(String group) {
        Limits.checkGroup(group);
        return await(known.readAll()).stream()
                .mapToLong(timer -> bulk.stopGroup(timer, group))
                .sum();
    }

    @Override
    public long replayAll(String timer) {
        return replayAll(timer, Instant.MAX);
    }

    @Override
    public long discardAll(String timer) {
        return discardAll(timer, Instant.MAX);
    }

    @Override
    public long replayAll(String timer, Instant diedBy) {
        return replay(timer, null, diedBy);
    }

    @Override
    public long discardAll(String timer, Instant diedBy) {
        return discard(timer, null, diedBy);
    }

    @Override
    public long replayAll(String timer, String group) {
        return replayAll(timer, group, Instant.MAX);
    }

    @Override
    public long discardAll(String timer, String group) {
        return discardAll(timer, group, Instant.MAX);
    }

    @Override
    public long replayAll(String timer, String group, Instant diedBy) {
        return replay(timer, Limits.checkGroup(group), diedBy);
    }

    @Override
    public long discardAll(String timer, String group, Instant diedBy) {
        return discard(timer, Limits.checkGroup(group), diedBy);
    }

    private long replay(String timer, @Nullable String group, Instant diedBy) {
        TimerDefinition definition = known.timer(timer);
        return bulk.applyToDeadLetters(definition, group, diedBy, last -> new Command.Replay(definition, last, group));
    }

    private long discard(String timer, @Nullable String group, Instant diedBy) {
        TimerDefinition definition = known.timer(timer);
        return bulk.applyToDeadLetters(definition, group, diedBy, last -> new Command.Discard(definition, last, group));
    }

    @Override
    public void suspendGroup(String group) {
        groups.suspend(group, true);
    }

    @Override
    public void resumeGroup(String group) {
        groups.suspend(group, false);
    }

    @Override
    public Set<String> suspendedGroups() {
        return groups.suspended();
    }

    @Override
    public List<GroupBacklog> backlog(String timer, int limit) {
        return groups.backlog(known.timer(timer), limit);
    }

    @Override
    public boolean erase(String sessionId) {
        Limits.checkSessionId(sessionId);
        List<TimerDefinition> timers = await(known.readAllOf(sessionId));
        boolean hadHistory = !await(store.search().history(sessionId, timers)).isEmpty();
        List<Command<?>> erasures =
                timers.stream().<Command<?>>map(Command.Erase::new).toList();
        outbox.erase(sessionId, erasures);
        return calls.applyAll(sessionId, erasures).contains(true) || hadHistory;
    }

    @Override
    public List<TimerHistoryEntry> history(String sessionId) {
        Limits.checkSessionId(sessionId);
        List<TimerDefinition> timers = await(known.readAllOf(sessionId));
        return await(store.search().history(sessionId, timers)).stream()
                .sorted(Comparator.comparing(TimerHistoryEntry::at))
                .toList();
    }

    /** Waits for a call that is about all timers. */
    private <T> T await(CompletableFuture<T> call) {
        return calls.await(known.settings().timers().get(0), call);
    }

    private void suspend(TimerDefinition timer, boolean suspended) {
        onEveryShard(shard -> store.suspend(timer, shard, suspended)).forEach(call -> calls.await(timer, call));
    }

    private <T> List<CompletableFuture<T>> onEveryShard(IntFunction<CompletableFuture<T>> call) {
        return IntStream.range(0, store.shards()).mapToObj(call).toList();
    }
}
