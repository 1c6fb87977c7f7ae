package io.github.sessiontimer.internal.store.redis.script;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The connections over which one shard has answered. A new one may lead to a server that has restarted or taken over,
 * so a script gets one more argument there, which has it check that.
 */
public final class KnownConnections {

    private static final byte[] NEW_CONNECTION = {'1'};

    private final Set<Object> connections = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    CompletableFuture<Reply> run(
            Object connection, Invocation call, Function<Invocation, CompletableFuture<Reply>> send) {
        if (connections.contains(connection)) {
            return send.apply(call);
        }
        byte[][] arguments = Arrays.copyOf(call.arguments(), call.arguments().length + 1);
        arguments[arguments.length - 1] = NEW_CONNECTION;
        return send.apply(new Invocation(call.script(), call.purpose(), call.keys(), arguments, call.confirm()))
                .thenApply(reply -> {
                    connections.add(connection);
                    return reply;
                });
    }
}
