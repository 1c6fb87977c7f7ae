package io.github.sessiontimer.internal.store.redis.poll;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The calls to one shard that can be repeated without harm, and so need no fence: looks, counts and renewals. */
public record ShardChecks(Shard shard) {

    private static final int LEASES_PER_SCRIPT = Poll.MAX_BATCH / Poll.RECORD_WEIGHT;

    public CompletableFuture<List<Long>> lookAhead(List<WatchedTimer> watched) {
        return inPages(watched, Shard.MAX_TIMERS, page -> {
            Map<String, Request> timers = new LinkedHashMap<>();
            page.forEach(each -> timers.put(
                    each.timer().storedAs(),
                    ScriptCall.describe(each.timer()).put("stages", PollCall.describeStages(each))));
            List<String> ledgers = shard.settings().ledgers();
            return shard.check(new ScriptCall(
                            StoreScripts.LOOK_AHEAD, Node.Purpose.CHECKS, timers, ledgers, new Request()))
                    .thenApply(reply -> IntStream.range(0, page.size())
                            .mapToObj(i -> reply.list(1).optionalNumber(i).orElse(Poll.NEVER)));
        });
    }

    public CompletableFuture<Map<String, TimerCounts>> counts(List<TimerDefinition> timers) {
        return inPages(
                        timers,
                        Shard.MAX_TIMERS,
                        page -> runCount(page)
                                .thenApply(counts -> IntStream.range(0, page.size())
                                        .filter(counts::isList)
                                        .mapToObj(i -> Map.entry(page.get(i).name(), readCounts(counts.list(i))))))
                .thenApply(found -> found.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    public CompletableFuture<TimerCounts> counts(TimerDefinition timer) {
        return runCount(List.of(timer)).thenApply(counts -> {
            if (!counts.isList(0)) {
                throw new SessionTimerException(counts.text(0));
            }
            return readCounts(counts.list(0));
        });
    }

    private CompletableFuture<Reply> runCount(List<TimerDefinition> timers) {
        return shard.check(ScriptCall.check(StoreScripts.COUNT, timers, new Request()))
                .thenApply(reply -> reply.list(1));
    }

    private static TimerCounts readCounts(Reply counts) {
        return new TimerCounts(
                counts.number(0),
                counts.number(1),
                counts.number(2),
                counts.number(3),
                Micros.toDuration(counts.number(4)),
                counts.number(5) == 1,
                counts.number(6),
                Micros.toDuration(counts.number(7)));
    }

    /** A confirmation waits for the replicas, as its claim did: a failover must not make that provisional again. */
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        boolean confirms = renewal == Lease.Renewal.CONFIRM;
        return inPages(
                        leases,
                        LEASES_PER_SCRIPT,
                        page -> shard.runPrepared(
                                        () -> renewal(timer, page, extension, renewal)
                                                .over(confirms ? Node.Purpose.POLLS : Node.Purpose.CHECKS),
                                        confirms && shard.confirmsWrites())
                                .thenApply(reply -> reply.list(1))
                                .thenApply(lost ->
                                        IntStream.range(0, lost.size()).mapToObj(i -> page.get((int) lost.number(i)))))
                .thenApply(Set::copyOf);
    }

    private static ScriptCall renewal(
            TimerDefinition timer, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        Request request = new Request()
                .put("ids", leases.stream().map(LeaseId::sessionId).toList())
                .put("tokens", leases.stream().map(LeaseId::token).toList())
                .put("lease", Micros.of(extension))
                .put("renewal", renewal.name());
        return ScriptCall.check(StoreScripts.RENEW, List.of(timer), request);
    }

    public CompletableFuture<Void> refundRate(TimerDefinition timer, long claims) {
        Request request =
                new Request().put("span", claims * 1e6 * shard.settings().shards() / timer.maxRate());
        return shard.check(ScriptCall.check(StoreScripts.REFUND, List.of(timer), request))
                .thenAccept(reply -> {});
    }

    /** Makes one call for each page of the items, all at once, and joins their results in order. */
    private static <T, R> CompletableFuture<List<R>> inPages(
            List<T> items, int size, Function<List<T>, CompletableFuture<Stream<R>>> call) {
        CompletableFuture<List<R>> all = completedFuture(new ArrayList<>());
        for (int from = 0; from < items.size(); from += size) {
            all = all.thenCombine(
                    call.apply(items.subList(from, Math.min(items.size(), from + size))), (results, page) -> {
                        page.forEachOrdered(results::add);
                        return results;
                    });
        }
        return all;
    }
}
