package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.redis.ScriptRunner.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Picks the script for one lane's batches. A batch shares the cost of the general script among its calls; a lone plain
 * call would bear it all, so it tries lone.lua first. Used by whoever drives the lane, one batch at a time.
 */
final class BatchWriter {

    /** A call that lone.lua passes on costs two round trips, so after one the general script is used for a while. */
    private static final int PAUSE_IN_BATCHES = 32;

    /** No poller sleeps longer than this, so a later deadline needs no hint. */
    private static final long HINT_HORIZON = TimeUnit.MINUTES.toMicros(1);

    private static final byte[] KEEP = bytes("NX");
    private static final byte[] RESTART = {};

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
        if (pause > 0 || shard.confirmsWrites() || !batch.isLoneAndPlain()) {
            return shard.run(batch.invocation(shard, epoch, notAfter));
        }
        return shard.run(lone(batch.calls().get(0), epoch, notAfter)).thenCompose(reply -> {
            if (reply.size() > 1) {
                return CompletableFuture.completedFuture(reply);
            }
            paused = PAUSE_IN_BATCHES;
            return shard.run(batch.invocation(shard, epoch, notAfter));
        });
    }

    private Invocation lone(Call call, String epoch, long notAfter) {
        Command<?> command = call.commands.get(0);
        List<byte[]> arguments = new ArrayList<>(9);
        arguments.add(bytes(shard.keys().layout()));
        arguments.add(bytes(epoch));
        arguments.add(bytes(Long.toString(notAfter)));
        arguments.add(bytes(command.timer().name() + ":runs"));
        arguments.add(call.sessionId);
        if (command instanceof Command.Start start) {
            arguments.add(bytes(Long.toString(start.time())));
            arguments.add(start.restart() ? RESTART : KEEP);
            if (start.time() < HINT_HORIZON) {
                arguments.add(bytes(shard.keys().channel()));
                arguments.add(bytes(start.timer().name() + " " + shard.index() + " " + start.time()));
            }
        }
        return new Invocation(
                Script.LONE,
                Node.Purpose.WRITES,
                shard.plainKeysOf(command.timer()),
                arguments.toArray(new byte[0][]),
                false,
                call.caller);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
