package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.DueCount;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Suspends groups, and finds those that are behind. */
record GroupAdmin(KnownTimers known, StoreCalls calls) {

    private static final int MAX_LIMIT = 1000;

    void suspend(String group, boolean suspended) {
        Limits.checkGroup(group);
        List<TimerDefinition> timers = await(known.readAll());
        for (Set<String> now : onEveryShard(shard -> calls.store().suspendGroup(group, shard, suspended, timers))) {
            if (suspended && !now.contains(group)) {
                throw new IllegalStateException("No more than " + TimerStore.MAX_SUSPENDED_GROUPS
                        + " groups can be suspended at a time. Resume one, or end its timers with stopGroup first.");
            }
        }
    }

    /** After a call that failed, a group may be suspended on some shards only. It counts as suspended then. */
    Set<String> suspended() {
        Set<String> all = new TreeSet<>();
        onEveryShard(calls.store()::suspendedGroups).forEach(all::addAll);
        return Collections.unmodifiableSet(all);
    }

    List<GroupBacklog> backlog(TimerDefinition timer, int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("The limit is " + limit + ". Use one from 1 to " + MAX_LIMIT + ".");
        }
        Map<String, DueCount> counts = new HashMap<>();
        for (Map<String, DueCount> ofShard :
                onEveryShard(shard -> calls.store().search().backlog(timer, shard))) {
            ofShard.forEach((group, count) -> counts.merge(group, count, DueCount::plus));
        }
        Set<String> suspended = suspended();
        return counts.entrySet().stream()
                .sorted(Comparator.comparingLong((Map.Entry<String, DueCount> each) ->
                                each.getValue().since())
                        .thenComparing(Map.Entry::getKey))
                .limit(limit)
                .map(each -> new GroupBacklog(
                        Optional.of(each.getKey()).filter(group -> !group.equals(Turns.NO_GROUP)),
                        each.getValue().due(),
                        Micros.toInstant(each.getValue().since()),
                        suspended.contains(each.getKey())))
                .toList();
    }

    private <T> List<T> onEveryShard(IntFunction<CompletableFuture<T>> call) {
        return ShardCalls.fewAtATime(calls.store().shards(), call).stream()
                .map(this::await)
                .toList();
    }

    private <T> T await(CompletableFuture<T> call) {
        return calls.await(known.settings().timers().get(0), call);
    }
}
