package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.internal.store.Command;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One caller's commands for one session, from the moment they are accepted until their results are known. */
public final class Call {

    public final byte[] sessionId;
    final List<? extends Command<?>> commands;
    final long acceptedAt = System.nanoTime();
    final int bytes;
    public final CompletableFuture<List<Object>> results = new CompletableFuture<>();

    public Call(byte[] sessionId, List<? extends Command<?>> commands) {
        this.sessionId = sessionId;
        this.commands = commands;
        int size = sessionId.length;
        for (int i = 0; i < commands.size(); i++) {
            if (commands.get(i) instanceof Command.Start start && start.payload() != null) {
                size += start.payload().length;
            }
        }
        this.bytes = size;
    }
}
