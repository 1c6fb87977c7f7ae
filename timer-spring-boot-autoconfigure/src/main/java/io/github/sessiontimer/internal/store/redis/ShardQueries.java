package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.store.EventIds;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.StoredDeadLetter;
import io.github.sessiontimer.internal.store.TimerCounts;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.search.IndexMender;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The calls to one shard that can be repeated without harm, and so need no fence: looks, counts, lists, renewals. */
record ShardQueries(Shard shard, String namespace) {

    /** The most timers, or leases, that one script takes. */
    private static final int PAGE = Poll.MAX_BATCH / Poll.RECORD_WEIGHT;

    /** In passing, tells the mender of the indexes that need it. */
    CompletableFuture<List<Long>> lookAhead(List<WatchedTimer> watched, IndexMender mender) {
        return inPages(watched, page -> {
            List<TimerDefinition> timers =
                    page.stream().map(WatchedTimer::timer).toList();
            List<RequestJson> stages =
                    page.stream().map(PollCall::describeStages).toList();
            return run(StoreScripts.LOOK_AHEAD, timers, new RequestJson().put("stages", stages), List.of())
                    .thenApply(reply -> {
                        Reply unsound = reply.list(2);
                        for (int i = 0; i < unsound.size(); i++) {
                            mender.mendLater(shard, timers.get((int) unsound.number(i)));
                        }
                        return IntStream.range(0, page.size())
                                .mapToObj(i -> reply.list(1).optionalNumber(i).orElse(Poll.NEVER));
                    });
        });
    }

    CompletableFuture<Map<String, TimerCounts>> counts(List<TimerDefinition> timers) {
        return inPages(
                        timers,
                        page -> runCount(page)
                                .thenApply(counts -> IntStream.range(0, page.size())
                                        .filter(counts::isList)
                                        .mapToObj(i -> Map.entry(page.get(i).name(), readCounts(counts.list(i))))))
                .thenApply(found -> found.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    CompletableFuture<TimerCounts> counts(TimerDefinition timer) {
        return runCount(List.of(timer)).thenApply(counts -> {
            if (!counts.isList(0)) {
                throw new SessionTimerException(counts.text(0));
            }
            return readCounts(counts.list(0));
        });
    }

    private CompletableFuture<Reply> runCount(List<TimerDefinition> timers) {
        return run(StoreScripts.COUNT, timers, new RequestJson(), List.of()).thenApply(reply -> reply.list(1));
    }

    private static TimerCounts readCounts(Reply counts) {
        return new TimerCounts(
                counts.number(0),
                counts.number(1),
                counts.number(2),
                counts.number(3),
                Micros.toDuration(counts.number(4)),
                counts.number(5) == 1,
                counts.number(6));
    }

    CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, List<Lease> leases, Duration extension, boolean beginning) {
        return inPages(leases, page -> {
                    RequestJson request = new RequestJson()
                            .put("tokens", page.stream().map(Lease::token).toList())
                            .put("lease", Micros.of(extension))
                            .flag("beginning", beginning);
                    List<byte[]> sessionIds = page.stream()
                            .map(lease -> lease.sessionId().getBytes(UTF_8))
                            .toList();
                    return run(StoreScripts.RENEW, List.of(timer), request, sessionIds)
                            .thenApply(reply -> reply.list(1))
                            .thenApply(lost ->
                                    IntStream.range(0, lost.size()).mapToObj(i -> page.get((int) lost.number(i))));
                })
                .thenApply(Set::copyOf);
    }

    CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, long offset, int limit) {
        if (limit <= 0) {
            return CompletableFuture.completedFuture(List.of());
        }
        RequestJson request = new RequestJson().put("offset", offset).put("limit", limit);
        return run(StoreScripts.DEAD_LETTERS, List.of(timer), request, List.of())
                .thenCompose(reply -> {
                    List<DeadLetter> letters = reply.lists(2).stream()
                            .map(letter -> readDeadLetter(timer, letter))
                            .toList();
                    boolean stoppedEarly = reply.number(1) == 1;
                    return deadLetters(timer, offset + letters.size(), stoppedEarly ? limit - letters.size() : 0)
                            .thenApply(rest -> Stream.concat(letters.stream(), rest.stream())
                                    .toList());
                });
    }

    CompletableFuture<Optional<DeadLetter>> deadLetter(TimerDefinition timer, byte[] sessionId) {
        return run(StoreScripts.DEAD_LETTERS, List.of(timer), new RequestJson(), List.of(sessionId))
                .thenApply(reply -> reply.lists(2).stream().findFirst().map(letter -> readDeadLetter(timer, letter)));
    }

    private DeadLetter readDeadLetter(TimerDefinition timer, Reply letter) {
        String stage = timer.stageOrFirst(letter.optionalText(1));
        return new StoredDeadLetter(
                timer.name(),
                letter.text(0),
                stage,
                EventIds.of(namespace, timer.name(), letter.text(0), stage, letter.number(2)),
                Micros.toInstant(letter.number(2)),
                Micros.toInstant(letter.number(3)),
                (int) letter.number(4),
                letter.text(5),
                Optional.ofNullable(letter.optionalBytes(6)));
    }

    private CompletableFuture<Reply> run(
            Script script, List<TimerDefinition> timers, RequestJson request, List<byte[]> arguments) {
        return shard.runPrepared(() -> shard.invocation(script, Purpose.CHECKS, timers, request, arguments, false));
    }

    /** Makes one call for each page of the items, all at once, and joins their results in order. */
    private static <T, R> CompletableFuture<List<R>> inPages(
            List<T> items, Function<List<T>, CompletableFuture<Stream<R>>> call) {
        CompletableFuture<List<R>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (int from = 0; from < items.size(); from += PAGE) {
            all = all.thenCombine(
                    call.apply(items.subList(from, Math.min(items.size(), from + PAGE))), (results, page) -> {
                        page.forEachOrdered(results::add);
                        return results;
                    });
        }
        return all;
    }
}
