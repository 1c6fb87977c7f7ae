package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.Command;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One caller's commands for one session, from the moment they are accepted until their results are known. */
final class Call {

    final byte[] sessionId;
    final List<? extends Command<?>> commands;
    final long acceptedAt = System.nanoTime();
    final int bytes;
    final @Nullable Caller caller;
    final CompletableFuture<List<Object>> results = new CompletableFuture<>();

    Call(byte[] sessionId, List<? extends Command<?>> commands, @Nullable Caller caller) {
        this.caller = caller;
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
