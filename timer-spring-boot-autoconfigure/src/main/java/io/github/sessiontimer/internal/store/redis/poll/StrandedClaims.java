package io.github.sessiontimer.internal.store.redis.poll;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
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

    /**
     * Goes on in the background until none is left, or the leases end anyway.
     *
     * @param sentAt a {@link System#nanoTime()} by which the poll had been sent
     */
    public void release(Poll failed, long sentAt) {
        long age = System.nanoTime() - sentAt;
        if (age >= failed.lease().toNanos() || isStopped.getAsBoolean()) {
            return;
        }
        var unused = new ListReader(shard, failed.timer())
                .readAll(ListRange.leases(), Integer.MAX_VALUE)
                .thenCompose(firing -> releaseFound(failed, firing))
                .whenComplete((done, failure) -> {
                    if (failure != null && Failures.ofCommand(failure) instanceof TimerStoreUnavailableException) {
                        scheduler.after(RETRY_PAUSE, () -> release(failed, sentAt));
                    } else if (age <= callTimeout.toNanos()) {
                        // The search may have overtaken the poll, which can still claim until its time is up.
                        scheduler.after(RETRY_PAUSE.plusNanos(age), () -> release(failed, sentAt));
                    }
                });
    }

    /** The turn of an ordered timer ends even if no claim is found, as a stop may have taken that away. */
    private CompletableFuture<?> releaseFound(Poll failed, ListReader.Stretch firing) {
        List<Settlement> releases = firing.rows().stream()
                .filter(row -> row.entry().isHeldUnder(failed.token()))
                .map(row ->
                        new Claim(failed.timer(), new LeaseId(row.position().sessionId(), failed.token()), row.entry()))
                .map(Settlement::release)
                .toList();
        if (releases.isEmpty() && !failed.timer().ordered()) {
            return CompletableFuture.completedFuture(true);
        }
        long now = shard.redisTimeBy(System.nanoTime());
        return new PollCall(failed.onlySettling(releases, now), shard, lane, callTimeout)
                .ending(failed.token())
                .run();
    }
}
