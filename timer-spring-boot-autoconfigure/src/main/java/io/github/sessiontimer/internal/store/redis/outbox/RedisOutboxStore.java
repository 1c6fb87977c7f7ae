package io.github.sessiontimer.internal.store.redis.outbox;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OutboxMark;
import io.github.sessiontimer.internal.store.OutboxStore;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outbox's calls to Redis. None does harm if it comes late, so none needs the fence. */
public final class RedisOutboxStore implements OutboxStore {

    /** The most claims that one script admits. */
    private static final int PAGE = Poll.MAX_BATCH / 2;

    private final List<Shard> shards;
    private final Keys keys;
    private final List<TimerDefinition> markTimer;
    private final Scheduler scheduler;
    private final Duration callTimeout;
    private final AtomicReferenceArray<@Nullable ClockBounds> clocks;

    public RedisOutboxStore(
            List<Shard> shards, Keys keys, RedisStoreSettings settings, Scheduler scheduler, Duration callTimeout) {
        this.shards = shards;
        this.keys = keys;
        this.markTimer = settings.timers().stream()
                .filter(timer -> timer.name().equals(SessionTimerService.DEFAULT_TIMER))
                .toList();
        this.scheduler = scheduler;
        this.callTimeout = callTimeout;
        this.clocks = new AtomicReferenceArray<>(settings.shards());
    }

    /** Returns a mark as the scripts take it. */
    public static byte[] encode(OutboxMark mark) {
        return (mark.id() + " " + mark.nonce()).getBytes(US_ASCII);
    }

    private static OutboxMark decode(String text) {
        String[] words = text.split(" ", 2);
        return new OutboxMark(Long.parseLong(words[0]), Long.parseLong(words[1]));
    }

    @Override
    public int shardOf(String sessionId) {
        return keys.shardOf(sessionId.getBytes(UTF_8));
    }

    @Override
    public long[] earliestTimes() {
        long now = monotonicMicros();
        long[] times = new long[clocks.length()];
        for (int shard = 0; shard < times.length; shard++) {
            ClockBounds clock = clocks.get(shard);
            times[shard] = clock == null ? 0 : now + clock.lowerOffset();
        }
        return times;
    }

    @Override
    public long latestTime(int shard) {
        ClockBounds clock = clocks.get(shard);
        return clock == null ? Micros.of(Instant.now()) : monotonicMicros() + clock.upperOffset();
    }

    @Override
    public CompletableFuture<Void> readClock(int shard) {
        long sentAt = monotonicMicros();
        return run(shard, StoreScripts.OUTBOX_CLOCK, List.of(), new RequestJson(), List.of())
                .thenAccept(reply -> clocks.set(
                        shard,
                        ClockBounds.of(reply.number(0), sentAt, monotonicMicros())
                                .after(clocks.get(shard))));
    }

    private static long monotonicMicros() {
        return System.nanoTime() / 1000;
    }

    /** With replicas to wait for, this waits too, as the claim did: a failover must not make it provisional again. */
    @Override
    public CompletableFuture<Set<String>> admit(
            TimerDefinition timer, int shard, String token, List<String> sessionIds) {
        Shard target = shards.get(shard);
        RequestJson request =
                new RequestJson().put("provisional", token + PROVISIONAL).put("token", token);
        CompletableFuture<Set<String>> all = CompletableFuture.completedFuture(new HashSet<>());
        for (int from = 0; from < sessionIds.size(); from += PAGE) {
            List<byte[]> page = sessionIds.subList(from, Math.min(sessionIds.size(), from + PAGE)).stream()
                    .map(sessionId -> sessionId.getBytes(UTF_8))
                    .toList();
            CompletableFuture<Reply> call = target.runPrepared(() -> target.invocation(
                    StoreScripts.OUTBOX_ADMIT, Purpose.POLLS, List.of(timer), request, page, target.confirmsWrites()));
            all = all.thenCombine(call, (lost, reply) -> {
                texts(reply.list(1)).forEach(lost::add);
                return lost;
            });
        }
        return scheduler.within(callTimeout, all);
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        RequestJson request = new RequestJson().put("span", claims * 1e6 * shards.size() / timer.maxRate());
        return run(shard, StoreScripts.OUTBOX_REFUND, List.of(timer), request, List.of())
                .thenAccept(reply -> {});
    }

    @Override
    public CompletableFuture<List<OutboxMark>> marks(int shard, long table, int offset, int limit) {
        RequestJson request =
                new RequestJson().put("table", table).put("offset", offset).put("limit", limit);
        return run(shard, StoreScripts.OUTBOX_MARKS, markTimer, request, List.of())
                .thenApply(reply ->
                        texts(reply.list(1)).map(RedisOutboxStore::decode).toList());
    }

    @Override
    public CompletableFuture<Void> expireMarks(int shard, List<OutboxMark> marks) {
        RequestJson request = new RequestJson().put("after", Micros.of(MARK_OUTLIVES_ROW));
        List<byte[]> encoded = marks.stream().map(RedisOutboxStore::encode).toList();
        return run(shard, StoreScripts.OUTBOX_EXPIRE, markTimer, request, encoded)
                .thenAccept(reply -> {});
    }

    @Override
    public CompletableFuture<Long> takeRelayTurn(long table, long heldUntil, Duration span) {
        RequestJson request = new RequestJson()
                .put("table", table)
                .put("heldUntil", heldUntil)
                .put("span", Micros.of(span));
        return run(0, StoreScripts.OUTBOX_TURN, markTimer, request, List.of()).thenApply(reply -> reply.number(1));
    }

    private static Stream<String> texts(Reply list) {
        return IntStream.range(0, list.size()).mapToObj(list::text);
    }

    private CompletableFuture<Reply> run(
            int shard, Script script, List<TimerDefinition> timers, RequestJson request, List<byte[]> arguments) {
        Shard target = shards.get(shard);
        return scheduler.within(
                callTimeout,
                target.runPrepared(() -> target.invocation(script, Purpose.CHECKS, timers, request, arguments, false)));
    }
}
