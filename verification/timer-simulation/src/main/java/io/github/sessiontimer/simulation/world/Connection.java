package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Carries one instance's requests over the network, as the store on Redis promises to: each ends within the command
 * timeout, and one that has failed takes no effect later.
 */
final class Connection {

    private static final long REFUSED_AFTER = MILLI;

    private final World world;
    private final Jvm jvm;
    private final int place;
    private boolean waiting;

    Connection(World world, Jvm jvm, int place) {
        this.world = world;
        this.jvm = jvm;
        this.place = place;
    }

    /** Runs code that waits for its replies. The one thread cannot wait, so those requests take no time. */
    void runWaiting(Runnable code) {
        waitingFor(() -> {
            code.run();
            return true;
        });
    }

    <T> T waitingFor(Supplier<T> code) {
        boolean before = waiting;
        waiting = true;
        try {
            return code.get();
        } finally {
            waiting = before;
        }
    }

    /** {@code onShard} runs if and when the request arrives, and returns a future that is done. */
    <T> CompletableFuture<T> send(int shard, Supplier<CompletableFuture<T>> onShard) {
        Network.Trouble trouble = world.network.between(place, shard);
        long there = jvm.hasEnded() ? Network.LOST : world.network.requestDelay(trouble);
        long back = world.network.replyDelay(trouble);
        boolean arrives = there < Setup.COMMAND_TIMEOUT;
        boolean returns = there + back < Setup.COMMAND_TIMEOUT;
        if (waiting) {
            CompletableFuture<T> answer = arrives ? noting(onShard) : null;
            return returns ? answer : failedFuture(unavailable(trouble));
        }
        CompletableFuture<T> reply = new CompletableFuture<>();
        if (arrives) {
            world.scheduler.after(there, () -> {
                CompletableFuture<T> answer = onShard.get();
                if (returns) {
                    jvm.after(back, () -> pass(answer, reply));
                }
            });
        }
        if (!returns) {
            jvm.after(
                    trouble.refuses() ? REFUSED_AFTER : Setup.COMMAND_TIMEOUT,
                    () -> reply.completeExceptionally(unavailable(trouble)));
        }
        return reply;
    }

    /** Sends a message from a shard, which may be lost. */
    void push(int shard, Runnable onInstance) {
        long delay = world.network.replyDelay(world.network.between(place, shard));
        if (delay < Setup.COMMAND_TIMEOUT) {
            jvm.after(delay, onInstance);
        }
    }

    private <T> T noting(Supplier<T> onShard) {
        try {
            return onShard.get();
        } catch (RuntimeException e) {
            world.journal.fail(e);
            throw e;
        }
    }

    private static <T> void pass(CompletableFuture<T> answer, CompletableFuture<T> reply) {
        try {
            reply.complete(answer.join());
        } catch (CompletionException e) {
            reply.completeExceptionally(e.getCause());
        }
    }

    private static TimerStoreUnavailableException unavailable(Network.Trouble trouble) {
        return new TimerStoreUnavailableException("The simulated shard did not answer.", !trouble.refuses(), null);
    }
}
