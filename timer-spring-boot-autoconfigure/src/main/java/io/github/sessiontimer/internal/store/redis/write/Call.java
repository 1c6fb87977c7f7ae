package io.github.sessiontimer.internal.store.redis.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One caller's commands for one session, from the moment they are accepted until their results are known. */
public final class Call {

    public final byte[] encodedSessionId;
    public final CompletableFuture<List<Object>> results = new CompletableFuture<>();

    final String sessionId;
    final List<? extends Command<?>> commands;
    final long acceptedAt = System.nanoTime();

    /** The size of its session id and payloads. */
    final int bytes;

    /** Its place among the calls of its lane, which sets it. */
    long position;

    public Call(String sessionId, List<? extends Command<?>> commands) {
        this.sessionId = sessionId;
        this.encodedSessionId = sessionId.getBytes(UTF_8);
        this.commands = commands;
        this.bytes = encodedSessionId.length + Command.payloadBytes(commands);
    }

    /** Returns whether the call is a bare {@code ZADD} or {@code ZREM}, provided that its session has no record. */
    boolean isPlain() {
        Command<?> command = commands.get(0);
        TimerDefinition timer = command.timer();
        if (commands.size() > 1 || timer.staged() || !timer.keepHistory().isZero()) {
            return false;
        }
        if (command instanceof Command.Start start) {
            return start.sequence().isEmpty()
                    && start.payload() == null
                    && start.group() == null
                    && start.rules().trace() == null
                    && !start.keepsTimeout()
                    && !start.hasRules()
                    && !timer.ordered()
                    && timer.maxLifetime() == null;
        }
        return command instanceof Command.Stop stop && stop.sequence().isEmpty();
    }

    /**
     * Returns whether the call must also stay in order with calls for other sessions. An ordered timer breaks ties by
     * the order of its starts, and the imports of one source must arrive by their positions.
     */
    boolean isOrderedAcrossSessions() {
        for (Command<?> command : commands) {
            if (command instanceof Command.Import || command.timer().ordered()) {
                return true;
            }
        }
        return false;
    }
}
