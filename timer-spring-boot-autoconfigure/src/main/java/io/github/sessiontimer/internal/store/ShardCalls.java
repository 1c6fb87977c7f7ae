package io.github.sessiontimer.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Makes a call that covers all timers on every shard. Hundreds of those at once would outlast the command timeout. */
public final class ShardCalls {

    private static final int MAX_IN_FLIGHT = 4;

    private ShardCalls() {}

    /** Returns each shard's call. One that was waiting for a call that fails is not made, and fails too. */
    public static <T> List<CompletableFuture<T>> fewAtATime(int shards, IntFunction<CompletableFuture<T>> call) {
        List<CompletableFuture<T>> calls = new ArrayList<>();
        for (int shard = 0; shard < shards; shard++) {
            int next = shard;
            calls.add(
                    shard < MAX_IN_FLIGHT
                            ? call.apply(shard)
                            : calls.get(shard - MAX_IN_FLIGHT).thenCompose(earlier -> call.apply(next)));
        }
        return calls;
    }
}
