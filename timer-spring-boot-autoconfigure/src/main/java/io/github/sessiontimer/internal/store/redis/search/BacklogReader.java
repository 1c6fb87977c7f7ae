package io.github.sessiontimer.internal.store.redis.search;

import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.search.DueCount;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Counts what is due in each group of one timer on one shard, with as many calls of commands/backlog.lua as that takes. */
final class BacklogReader {

    /** These are listed under the empty group whether they have a group or not, unlike those in the schedule. */
    private static final Set<String> UNQUEUED = Set.of("p", "r");

    private final Function<Request, CompletableFuture<Reply>> script;
    private final Map<String, DueCount> counts = new HashMap<>();
    private long unqueuedInGroups;

    BacklogReader(Function<Request, CompletableFuture<Reply>> script) {
        this.script = script;
    }

    CompletableFuture<Map<String, DueCount>> read(byte[] from) {
        return script.apply(new Request().put("from", from)).thenCompose(reply -> {
            reply.lists(2).forEach(row -> add(row.text(0), row.text(1), new DueCount(row.number(2), row.number(3))));
            return reply.bytes(1).length > 0 ? read(reply.bytes(1)) : CompletableFuture.completedFuture(finish());
        });
    }

    private void add(String group, String letter, DueCount count) {
        if (!group.isEmpty() || letter.isEmpty() || UNQUEUED.contains(letter)) {
            counts.merge(group, count, DueCount::plus);
        }
        if (!group.isEmpty() && UNQUEUED.contains(letter)) {
            unqueuedInGroups += count.due();
        }
    }

    private Map<String, DueCount> finish() {
        counts.computeIfPresent(
                Turns.NO_GROUP,
                (group, all) ->
                        all.due() > unqueuedInGroups ? new DueCount(all.due() - unqueuedInGroups, all.since()) : null);
        return counts;
    }
}
