package io.github.sessiontimer.internal.store.redis.poll;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.search.ListRange;
import io.github.sessiontimer.internal.store.redis.search.ListReader;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.redis.write.WriteLane;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Finds the claims of a poll that failed, and releases them. No handler has seen them, so they need neither wait for
 * their leases to end nor use an attempt. Any that it misses come back when their leases end.
 */
public record StrandedClaims(
        Shard shard, WriteLane lane, Scheduler scheduler, Duration callTimeout, BooleanSupplier isStopped) {

    private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

    /** The search begins this many microseconds early, as the two clocks may have drifted since the poll. */
    private static final long CLOCK_SLACK = 20_000;

    /**
     * Goes on in the background until none is left, or the leases end anyway.
     *
     * @param leasesEnd the {@link System#nanoTime()} before which none of the poll's leases ends
     */
    public void release(Poll failed, long leasesEnd) {
        if (System.nanoTime() - leasesEnd >= 0 || isStopped.getAsBoolean()) {
            return;
        }
        var unused = shard.epoch()
                .thenCompose(prepared -> {
                    long from = shard.redisTimeBy(leasesEnd) - CLOCK_SLACK;
                    return new ListReader(shard, failed.timer())
                            .readAll(ListRange.leasesEndingFrom(from), Integer.MAX_VALUE);
                })
                .thenCompose(firing -> releaseFound(failed, firing.rows()))
                .whenComplete((done, failure) -> {
                    if (failure != null && Failures.ofCommand(failure) instanceof TimerStoreUnavailableException) {
                        scheduler.after(RETRY_PAUSE, () -> release(failed, leasesEnd));
                    }
                });
    }

    /** The turn of an ordered timer ends even if no claim is found, as a stop may have taken that away. */
    private CompletableFuture<?> releaseFound(Poll failed, List<ListReader.Row> firing) {
        Command.Settle release = new Command.Settle(failed.timer(), failed.token(), new Ending.Released(false));
        CompletableFuture<?> released = CompletableFuture.allOf(firing.stream()
                .filter(row -> row.entry().isHeldUnder(failed.token()))
                .map(row -> lane.submit(Change.of(row.position().sessionId(), List.of(release))))
                .toArray(CompletableFuture<?>[]::new));
        return !failed.timer().ordered()
                ? released
                : released.thenCompose(done -> new PollCall(failed.onlySettling(List.of(), 0), shard, lane, callTimeout)
                        .ending(failed.token())
                        .run());
    }
}
