package io.github.sessiontimer.internal.store.redis.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.Statuses;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds timers on Redis. */
public final class RedisSearch implements TimerSearch {

    /** The most timers that one script looks at. */
    private static final int STRETCH = Poll.MAX_BATCH / Poll.RECORD_WEIGHT;

    private final List<Shard> shards;
    private final Keys keys;
    private final IndexMender mender;
    private final Scheduler scheduler;
    private final Duration callTimeout;

    public RedisSearch(List<Shard> shards, Keys keys, IndexMender mender, Scheduler scheduler, Duration callTimeout) {
        this.shards = shards;
        this.keys = keys;
        this.mender = mender;
        this.scheduler = scheduler;
        this.callTimeout = callTimeout;
    }

    @Override
    public CompletableFuture<Listing> list(Selection selection, int shard, @Nullable Position after, int limit) {
        if (selection.state() == TimerStatus.State.FIRING && selection.group() == null) {
            return readAllFiring(selection, shard, null, new HashMap<>()).thenApply(all -> cut(all, after, limit));
        }
        return after == null
                ? mended(selection, shard).thenCompose(done -> read(selection, shard, null, limit))
                : read(selection, shard, after, limit);
    }

    /** Only lists of a group, of paused timers and of retries use the index. */
    private CompletableFuture<?> mended(Selection selection, int shard) {
        boolean usesIndex = selection.group() != null
                || selection.state() == TimerStatus.State.PAUSED
                || selection.state() == TimerStatus.State.RETRYING;
        return usesIndex
                ? mender.mendBriefly(shards.get(shard), selection.timer())
                : CompletableFuture.completedFuture(true);
    }

    private CompletableFuture<Listing> read(Selection selection, int shard, @Nullable Position after, int limit) {
        RequestJson request = describe(selection).put("limit", Math.min(limit, STRETCH));
        if (after != null) {
            request.put(
                    "after",
                    new RequestJson()
                            .put("time", after.time())
                            .put("ticket", after.ticket())
                            .put("id", after.sessionId()));
        }
        return run(StoreScripts.LIST, shard, List.of(selection.timer()), request)
                .thenApply(reply -> new Listing(
                        reply.number(0),
                        reply.lists(1).stream()
                                .map(found -> readFound(selection.timer(), found, reply.number(0)))
                                .toList(),
                        reply.isList(2) ? readPosition(reply.list(2)) : null));
    }

    /**
     * Firing timers are sorted by the ends of their leases, which each renewal moves. So all are read, and sorted here by
     * deadline. A renewal only moves one further on, where it is met again.
     */
    private CompletableFuture<Listing> readAllFiring(
            Selection selection, int shard, @Nullable Position after, Map<String, Found> all) {
        return read(selection, shard, after, STRETCH).thenCompose(listing -> {
            for (Found found : listing.found()) {
                long dueAt = Micros.of(found.status().status().dueAt());
                all.put(found.sessionId(), found.at(new Position(dueAt, 0, found.sessionId())));
            }
            return listing.resumeAfter() == null
                    ? CompletableFuture.completedFuture(new Listing(listing.now(), List.copyOf(all.values()), null))
                    : readAllFiring(selection, shard, listing.resumeAfter(), all);
        });
    }

    private static Listing cut(Listing all, @Nullable Position after, int limit) {
        List<Found> found = all.found().stream()
                .filter(each -> after == null || each.position().compareTo(after) > 0)
                .sorted(Comparator.comparing(Found::position))
                .toList();
        return found.size() <= limit
                ? new Listing(all.now(), found, null)
                : new Listing(
                        all.now(), found.subList(0, limit), found.get(limit - 1).position());
    }

    @Override
    public CompletableFuture<OptionalLong> count(Selection selection, int shard) {
        if (selection.state() == TimerStatus.State.FIRING && selection.group() == null) {
            return readAllFiring(selection, shard, null, new HashMap<>())
                    .thenApply(all -> OptionalLong.of(all.found().size()));
        }
        return mended(selection, shard)
                .thenCompose(
                        done -> run(StoreScripts.LIST_SIZE, shard, List.of(selection.timer()), describe(selection)))
                .thenApply(reply -> reply.optionalNumber(1));
    }

    @Override
    public CompletableFuture<GroupMembers> members(TimerDefinition timer, int shard, String group, int limit) {
        RequestJson request = new RequestJson().put("group", group).put("limit", Math.min(limit, STRETCH));
        return run(StoreScripts.GROUP_MEMBERS, shard, List.of(timer), request).thenApply(reply -> {
            Reply ids = reply.list(1);
            return new GroupMembers(
                    IntStream.range(0, ids.size()).mapToObj(ids::text).toList(), reply.number(2) == 1);
        });
    }

    @Override
    public CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers) {
        int shard = keys.shardOf(sessionId.getBytes(UTF_8));
        CompletableFuture<List<TimerHistoryEntry>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (int from = 0; from < timers.size(); from += STRETCH) {
            List<TimerDefinition> some = timers.subList(from, Math.min(timers.size(), from + STRETCH));
            RequestJson request = new RequestJson().put("id", sessionId);
            all = all.thenCombine(run(StoreScripts.HISTORY, shard, some, request), (entries, reply) -> {
                for (int i = 0; i < some.size(); i++) {
                    entries.addAll(StoredHistory.read(some.get(i), reply.list(1).text(i), reply.number(0)));
                }
                return entries;
            });
        }
        return all;
    }

    private static RequestJson describe(Selection selection) {
        RequestJson json =
                new RequestJson().put("state", selection.state().name().toLowerCase(Locale.ROOT));
        if (selection.group() != null) {
            json.put("group", selection.group());
        }
        selection.dueBefore().ifPresent(time -> json.put("dueBefore", time));
        return json;
    }

    private static Position readPosition(Reply place) {
        return new Position(place.number(0), place.number(1), place.text(2));
    }

    private static Found readFound(TimerDefinition timer, Reply found, long now) {
        StoredStatus status = Statuses.read(timer, found.list(3), now);
        boolean dead = status.status().state() == TimerStatus.State.DEAD;
        return new Found(
                readPosition(found),
                status,
                found.optionalText(4),
                found.optionalNumber(5),
                dead ? found.text(6) : null);
    }

    private CompletableFuture<Reply> run(Script script, int index, List<TimerDefinition> timers, RequestJson request) {
        Shard shard = shards.get(index);
        return scheduler.within(
                callTimeout,
                shard.runPrepared(() -> shard.invocation(script, Purpose.CHECKS, timers, request, List.of(), false)));
    }
}
