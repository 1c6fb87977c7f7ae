package io.github.sessiontimer.internal.store.redis.marks;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs commands/marks.lua. None of its calls does harm if it comes late, so none needs the fence. */
public record RedisMarks(List<Shard> shards, Scheduler scheduler, Duration callTimeout) implements Marks {

    @Override
    public CompletableFuture<List<String>> keptUntil(int shard, String ledger, long time, int offset, int limit) {
        Request request = new Request().put("time", time).put("offset", offset).put("limit", limit);
        return run(shard, ledger, "keptUntil", request)
                .thenApply(reply -> reply.list(1).texts());
    }

    @Override
    public CompletableFuture<Void> keepFor(int shard, String ledger, List<String> names, Duration span) {
        Request request = new Request().put("names", names).put("span", Micros.of(span));
        return run(shard, ledger, "keepFor", request).thenAccept(reply -> {});
    }

    @Override
    public CompletableFuture<Long> takeTurn(String ledger, String name, long heldUntil, Duration span) {
        Request request =
                new Request().put("name", name).put("heldUntil", heldUntil).put("span", Micros.of(span));
        return run(0, ledger, "takeTurn", request).thenApply(reply -> reply.number(1));
    }

    private CompletableFuture<Reply> run(int shard, String ledger, String action, Request request) {
        ScriptCall call = ScriptCall.check(StoreScripts.MARKS, List.of(), request.put("action", action));
        return scheduler.within(callTimeout, shards.get(shard).check(call.withLedgers(List.of(ledger))));
    }
}
