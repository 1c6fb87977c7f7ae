package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import org.jspecify.annotations.Nullable;

/**
 * One call of a script.
 *
 * @param confirm whether the replicas must have its writes before it counts as done
 * @param known those of the script's shard, if it has one
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared; the arrays are what Lettuce takes.
public record Invocation(
        Script script,
        Purpose purpose,
        byte[][] keys,
        byte[][] arguments,
        boolean confirm,
        @Nullable KnownConnections known) {

    public Invocation(Script script, Purpose purpose, byte[][] keys, byte[][] arguments, boolean confirm) {
        this(script, purpose, keys, arguments, confirm, null);
    }

    OutageLog.Demand demand() {
        if (confirm) {
            return OutageLog.Demand.CONFIRMED_WRITE;
        }
        return purpose == Purpose.CHECKS ? OutageLog.Demand.READ : OutageLog.Demand.WRITE;
    }
}
