package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.ScriptRunner.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How a batch is put to plain.lua, which takes plain starts and stops of one timer whose starts share a timeout. */
final class PlainBatch {

    /** No poller sleeps longer than this, so a later deadline needs no hint. prelude.lua has the same. */
    private static final long HINT_HORIZON = TimeUnit.MINUTES.toMicros(1);

    private static final long NO_START = -1;

    private PlainBatch() {}

    /** Returns null for any other batch. */
    static @Nullable Invocation invocation(WriteBatch batch, Shard shard, String epoch, long notAfter) {
        List<Call> calls = batch.calls();
        TimerDefinition timer = calls.get(0).commands.get(0).timer();
        byte[] plan = new byte[calls.size()];
        long timeout = NO_START;
        for (int i = 0; i < plan.length; i++) {
            Call call = calls.get(i);
            Command<?> command = call.commands.get(0);
            if (!WriteBatch.isLight(call) || !command.timer().name().equals(timer.name())) {
                return null;
            }
            plan[i] = 's';
            if (command instanceof Command.Start start) {
                if (start.absolute() || (timeout != NO_START && timeout != start.time())) {
                    return null;
                }
                timeout = start.time();
                plan[i] = (byte) (start.restart() ? 'r' : 'k');
            }
        }

        List<byte[]> arguments = new ArrayList<>(calls.size() + 8);
        arguments.add(bytes(shard.keys().layout()));
        arguments.add(bytes(epoch));
        arguments.add(bytes(Long.toString(notAfter)));
        arguments.add(bytes(timer.name() + ":runs"));
        arguments.add(plan);
        arguments.add(bytes(timeout == NO_START ? "" : Long.toString(timeout)));
        calls.forEach(call -> arguments.add(call.sessionId));
        if (timeout != NO_START && timeout < HINT_HORIZON) {
            arguments.add(bytes(shard.keys().channel()));
            arguments.add(bytes(timer.name() + " " + shard.index() + " " + timeout));
        }
        return new Invocation(
                Script.PLAIN,
                Node.Purpose.WRITES,
                shard.plainKeysOf(timer),
                arguments.toArray(new byte[0][]),
                false,
                batch.loneCaller());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
