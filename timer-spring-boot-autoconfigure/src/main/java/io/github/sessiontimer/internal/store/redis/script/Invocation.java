package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;

/**
 * One call of a script.
 *
 * @param confirm whether the replicas must have its writes before it counts as done
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared; the arrays are what Lettuce takes.
public record Invocation(Script script, Purpose purpose, byte[][] keys, byte[][] arguments, boolean confirm) {

    OutageLog.Demand demand() {
        if (confirm) {
            return OutageLog.Demand.CONFIRMED_WRITE;
        }
        return purpose == Purpose.CHECKS ? OutageLog.Demand.READ : OutageLog.Demand.WRITE;
    }
}
