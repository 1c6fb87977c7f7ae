package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Finds the claims of a poll that failed, with commands/stranded.lua, and releases them. No handler has seen them, so
 * they need neither wait for their leases to end nor use an attempt. Any that it misses come back when their leases end.
 */
final class StrandedClaims {

    private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

    /** The search begins this many microseconds early, as the two clocks may have drifted since the poll. */
    private static final long CLOCK_SLACK = 20_000;

    private final Function<Poll, CompletableFuture<Poll.Reply>> polls;
    private final Scheduler scheduler;
    private final BooleanSupplier isStopped;

    StrandedClaims(
            Function<Poll, CompletableFuture<Poll.Reply>> polls, Scheduler scheduler, BooleanSupplier isStopped) {
        this.polls = polls;
        this.scheduler = scheduler;
        this.isStopped = isStopped;
    }

    /**
     * Goes on in the background until none is left, or the leases end anyway.
     *
     * @param leasesEnd the {@link System#nanoTime()} before which none of the poll's leases ends
     */
    void release(Poll failed, Shard shard, long leasesEnd) {
        if (System.nanoTime() - leasesEnd >= 0 || isStopped.getAsBoolean()) {
            return;
        }
        var unused = shard.runPrepared(() -> search(failed, shard, leasesEnd))
                .thenCompose(reply -> releaseFound(failed, reply.lists(1)))
                .whenComplete((foundAny, failure) -> {
                    if (failure == null && foundAny) {
                        release(failed, shard, leasesEnd);
                    } else if (failure != null
                            && Failures.ofCommand(failure) instanceof TimerStoreUnavailableException) {
                        scheduler.after(RETRY_PAUSE, () -> release(failed, shard, leasesEnd));
                    }
                });
    }

    private static Invocation search(Poll failed, Shard shard, long leasesEnd) {
        RequestJson request =
                new RequestJson().put("token", failed.token()).put("from", shard.redisTimeBy(leasesEnd) - CLOCK_SLACK);
        return shard.invocation(
                StoreScripts.STRANDED, Purpose.CHECKS, List.of(failed.timer()), request, List.of(), false);
    }

    /** Returns whether there were any. */
    private CompletableFuture<Boolean> releaseFound(Poll failed, List<Reply> claims) {
        if (claims.isEmpty()) {
            return CompletableFuture.completedFuture(false);
        }
        List<Settlement> releases = claims.stream()
                .<Settlement>map(
                        claim -> new Settlement.Release(new Lease(claim.text(0), failed.token()), claim.number(1) == 1))
                .toList();
        return polls.apply(failed.onlySettling(releases)).thenApply(reply -> true);
    }
}
