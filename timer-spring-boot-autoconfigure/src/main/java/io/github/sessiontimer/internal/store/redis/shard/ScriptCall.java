package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.Script;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one script that opens its shard with lib/shards.lua works on.
 *
 * @param timers by name, each with what the script has to know of it
 */
public record ScriptCall(
        Script script, Node.Purpose purpose, Map<String, Request> timers, List<String> ledgers, Request request) {

    /** Returns a call that only reads, or that does no harm if it comes late or twice. */
    public static ScriptCall check(Script script, List<TimerDefinition> timers, Request request) {
        Map<String, Request> described = new LinkedHashMap<>();
        timers.forEach(timer -> described.put(timer.storedAs(), describe(timer)));
        return new ScriptCall(script, Node.Purpose.CHECKS, described, List.of(), request);
    }

    public static Request describe(TimerDefinition timer) {
        Request description = new Request().put("name", timer.storedAs()).flag("ordered", timer.ordered());
        return timer.keepHistory().isZero()
                ? description
                : description.put("keepHistory", Micros.of(timer.keepHistory()));
    }

    public ScriptCall over(Node.Purpose other) {
        return new ScriptCall(script, other, timers, ledgers, request);
    }

    public ScriptCall withLedgers(List<String> names) {
        return new ScriptCall(script, purpose, timers, names, request);
    }
}
