package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Stands between the engine and the store, and lets a claim through only after its session's committed rows.
 *
 * <p>A poll claims provisionally. Then one query finds the rows of the claimed sessions, and they are applied. Last, the
 * store confirms the claims that it still holds. That step also catches a row that another instance applied and deleted
 * between the claim and the query.
 *
 * <p>While the database is away, polls only settle. They claim again once a query has succeeded. The same holds
 * until rows that the shard may have lost are back in the table.
 */
final class ClaimGate extends ForwardingStore {

    private static final Log log = LogFactory.getLog(ClaimGate.class);

    private static final long DATABASE_RETRY_MICROS = 200_000;
    private static final Duration MAX_HOLD = Duration.ofSeconds(1);

    private final TimerStore store;
    private final OutboxTable table;
    private final ClaimChecker checker;
    private final HeldClaims held;
    private final Retention retention;
    private final Relay relay;
    private final AtomicBoolean databaseAway = new AtomicBoolean();
    private final AtomicBoolean probing = new AtomicBoolean();

    ClaimGate(
            TimerStore store,
            OutboxTable table,
            ClaimChecker checker,
            HeldClaims held,
            Retention retention,
            Relay relay) {
        this.store = store;
        this.table = table;
        this.checker = checker;
        this.held = held;
        this.retention = retention;
        this.relay = relay;
    }

    @Override
    protected TimerStore delegate() {
        return store;
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return store.lookAhead(shard, timers)
                .thenApply(spans -> IntStream.range(0, spans.size())
                        .mapToObj(i -> Math.min(
                                spans.get(i), held.untilRelease(timers.get(i).timer(), shard)))
                        .toList());
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        held.releaseDue(poll.timer(), poll.shard());
        if (databaseAway.get()) {
            probeDatabase();
        }
        if (databaseAway.get() || awaitsRestore(poll.shard())) {
            return store.poll(poll.provisionally(0))
                    .thenApply(reply -> with(reply, List.of(), Math.max(reply.nextIn(), DATABASE_RETRY_MICROS), 0));
        }
        return store.poll(poll.provisionally(poll.room()))
                .thenCompose(reply ->
                        reply.claims().isEmpty() ? CompletableFuture.completedFuture(reply) : check(poll, reply))
                .thenApply(reply -> with(
                        reply,
                        reply.claims(),
                        Math.min(reply.nextIn(), held.untilRelease(poll.timer(), poll.shard())),
                        0));
    }

    private boolean awaitsRestore(int shard) {
        boolean awaits = !retention.isRestored(shard);
        if (awaits) {
            relay.wake();
        }
        return awaits;
    }

    private CompletableFuture<Poll.Reply> check(Poll poll, Poll.Reply reply) {
        // This very poll may have found the new generation.
        if (awaitsRestore(poll.shard())) {
            return giveBack(poll, reply);
        }
        List<Long> keys = reply.claims().stream()
                .map(claim -> table.keyOf(claim.lease().sessionId()))
                .toList();
        long claimedAt = store.clock().latestTime(poll.shard());
        return checker.check(keys)
                .orTimeout(poll.lease().toNanos() / 3, TimeUnit.NANOSECONDS)
                .thenApply(Optional::of)
                .exceptionally(this::noteDatabaseAway)
                .thenCompose(waiting -> waiting.isPresent()
                        ? admit(poll, reply, keys, waiting.get(), claimedAt)
                        : giveBack(poll, reply));
    }

    private CompletableFuture<Poll.Reply> admit(
            Poll poll, Poll.Reply reply, List<Long> keys, Set<Long> waiting, long claimedAt) {
        List<Claim> clear = new ArrayList<>();
        List<Claim> blocked = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            (waiting.contains(keys.get(i)) ? blocked : clear).add(reply.claims().get(i));
        }
        if (!blocked.isEmpty()) {
            held.hold(
                    poll,
                    blocked,
                    Collections.min(List.of(MAX_HOLD, poll.lease().dividedBy(3))));
        }
        return store.renew(
                        poll.timer(),
                        poll.shard(),
                        clear.stream().map(Claim::lease).toList(),
                        poll.lease(),
                        Lease.Renewal.CONFIRM)
                .thenCompose(lost -> {
                    List<Claim> admitted = clear.stream()
                            .filter(claim -> !lost.contains(claim.lease()))
                            .toList();
                    long took = Math.max(0, store.clock().latestTime(poll.shard()) - claimedAt);
                    // A claim that a row has undone may be due again.
                    long nextIn = lost.isEmpty() ? reply.nextIn() : 0;
                    return refundRate(poll, reply, admitted)
                            .thenApply(refunded -> with(reply, admitted, refunded ? 0 : nextIn, took));
                });
    }

    /**
     * Gives back what the claims that were not admitted have used of {@code max-rate}, and tells whether there was any.
     * Held claims return ahead of all others, so a few of them could otherwise use up the rate for good.
     */
    private CompletableFuture<Boolean> refundRate(Poll poll, Poll.Reply reply, List<Claim> admitted) {
        TimerDefinition timer = poll.timer();
        Predicate<Claim> metered = claim -> !claim.lapses(reply.now());
        long unused = timer.maxRate() == 0
                ? 0
                : reply.claims().stream().filter(metered).count()
                        - admitted.stream().filter(metered).count();
        return unused == 0
                ? CompletableFuture.completedFuture(false)
                : store.refundRate(timer, poll.shard(), unused).handle((done, failure) -> failure == null);
    }

    private Optional<Set<Long>> noteDatabaseAway(Throwable failure) {
        if (!databaseAway.getAndSet(true)) {
            log.warn(
                    "Timeouts wait until the database answers, as a committed change may stop them. They use no attempt.",
                    failure);
        }
        return Optional.empty();
    }

    private CompletableFuture<Poll.Reply> giveBack(Poll poll, Poll.Reply reply) {
        return held.release(poll, reply.claims())
                .handle((released, lost) -> with(reply, List.of(), DATABASE_RETRY_MICROS, 0));
    }

    private void probeDatabase() {
        if (!probing.getAndSet(true)) {
            var unused = checker.check(List.of(0L)).whenComplete((waiting, failure) -> {
                if (failure == null && databaseAway.getAndSet(false)) {
                    log.info("The database answers again, and timeouts go on.");
                }
                probing.set(false);
            });
        }
    }

    /** {@code took} moves the reply's time on, so that lateness includes the check. */
    private static Poll.Reply with(Poll.Reply reply, List<Claim> claims, long nextIn, long took) {
        return new Poll.Reply(reply.now() + took, nextIn, claims, reply.results(), reply.buried(), reply.groups());
    }
}
