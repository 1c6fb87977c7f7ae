package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.redis.ScriptRunner.Invocation;
import java.util.concurrent.CompletableFuture;

/**
 * Picks the script for one lane's batches: plain.lua where it may do, as it costs Redis less, and otherwise batch.lua.
 * Used by whoever drives the lane, one batch at a time.
 */
final class BatchWriter {

    /** A batch that plain.lua passes on costs two round trips, so after one the general script is used for a while. */
    private static final int PAUSE_IN_BATCHES = 32;

    private final Shard shard;
    private volatile int paused;

    BatchWriter(Shard shard) {
        this.shard = shard;
    }

    /** Redis refuses the batch unless it arrives in this epoch, and by {@code notAfter} on its clock. */
    CompletableFuture<Reply> write(WriteBatch batch, String epoch, long notAfter) {
        int pause = paused;
        if (pause > 0) {
            paused = pause - 1;
        }
        Invocation plain =
                pause > 0 || shard.confirmsWrites() ? null : PlainBatch.invocation(batch, shard, epoch, notAfter);
        if (plain == null) {
            return shard.run(batch.invocation(shard, epoch, notAfter));
        }
        return shard.run(plain).thenCompose(reply -> {
            if (reply.size() > 1) {
                return CompletableFuture.completedFuture(reply);
            }
            paused = PAUSE_IN_BATCHES;
            return shard.run(batch.invocation(shard, epoch, notAfter));
        });
    }
}
