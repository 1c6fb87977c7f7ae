package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.NextStage;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One claimed timeout on its way through this instance. Its mutable fields are guarded by the engine's lock. */
final class Delivery implements Timeout {

    private static final int LOST_LEASES_OF_A_SUSPECT = 2;

    final TimerShard timerShard;
    final long receivedAt;

    /** How long the store took to answer the poll that claimed it. */
    final long roundTrip;

    private final EngineContext context;
    private final Claim claim;
    private final long storeTimeAtReceipt;

    /** When the store last said that it is still ours, and so has not been stopped. */
    long confirmedAt;

    /** When its lease runs out at the earliest, by this instance's clock. */
    long leaseEndsAt;

    /** Whether a renewal is in flight. */
    boolean renewing;

    /** Why it is no longer ours, once a renewal has found that out. */
    @Nullable
    Outcome lostAs;

    /** Whether it came too late for its handler, and needs a worker only to look up its calendar. */
    boolean lapsed;

    private volatile @Nullable BusinessHours calendar;
    private volatile long nextStageDueAt = Long.MAX_VALUE;
    private volatile boolean handlerEnded;
    private volatile @Nullable Duration snooze;

    Delivery(EngineContext context, SentPoll poll, Claim claim, long receivedAt, long storeTimeAtReceipt) {
        this.context = context;
        this.timerShard = poll.timerShard();
        this.claim = claim;
        this.receivedAt = receivedAt;
        this.roundTrip = receivedAt - poll.sentAt();
        this.storeTimeAtReceipt = storeTimeAtReceipt;
        // The reply may have lain unread while this JVM stood still, so its age counts from the request.
        this.confirmedAt = poll.sentAt();
        this.leaseEndsAt = poll.sentAt() + context.settings().lease().toNanos();
    }

    @Override
    public TimerDefinition timer() {
        return timerShard.timer();
    }

    @Override
    public Claim claim() {
        return claim;
    }

    @Override
    public boolean isLastAttempt() {
        TimerDefinition.Retry retry = timer().retry();
        return claim.failures() + 1 >= retry.maxAttempts()
                || storeTime(context.now()) + retry.backoffAfter(claim.failures()) >= nextStageDueAt;
    }

    /**
     * Works out when the next stage is due, where stages count from the start. It may ask the application's resolver, so
     * it is done once, on the worker's thread.
     */
    void findNextStage() {
        NextStage next = claim.nextStage();
        try {
            nextStageDueAt = next == null
                    ? Long.MAX_VALUE
                    : next.dueAt(context.settings().calendars());
        } catch (RuntimeException | Error e) {
            // This stage can still be handled. The failure is reported when the timer has to go on to the next one.
            nextStageDueAt = Long.MAX_VALUE;
        }
    }

    /**
     * Looks up the calendar that the store will have questions about, if this result sets a deadline. The worker does
     * that, so that the lease is renewed meanwhile, and a slow resolver slows the claims as a slow handler does.
     */
    void findCalendarFor(DeliveryResult result) {
        Settlement settlement = result.settlement();
        String hours = claim.hours();
        boolean setsDeadline = settlement instanceof Settlement.Advance
                || settlement instanceof Settlement.Defer
                || (claim.nextStage() != null && !(settlement instanceof Settlement.Release));
        if (hours != null && setsDeadline) {
            try {
                calendar = context.settings().calendars().apply(hours);
            } catch (RuntimeException | Error e) {
                // OpenTimeSettlements asks again, and reports the failure.
                calendar = null;
            }
        }
    }

    @Nullable
    BusinessHours calendar() {
        return calendar;
    }

    /** Returns whether this is a retry that must not be made, as it would hold up a stage that counts from the start. */
    boolean mustGiveWay() {
        return claim.nextStage() != null
                && claim.failures() > 0
                && (claim.failures() >= timer().retry().maxAttempts() || storeTime(context.now()) >= nextStageDueAt);
    }

    @Override
    public boolean isCurrent() {
        return !handlerEnded && confirm(false);
    }

    @Override
    public CompletableFuture<Boolean> isCurrentAsync() {
        return handlerEnded ? CompletableFuture.completedFuture(false) : renew(false);
    }

    @Override
    public boolean snooze(Duration delay) {
        if (storeTime(context.now()) >= claim.lifetimeEnd().orElse(Long.MAX_VALUE)) {
            return false;
        }
        snooze = delay;
        return true;
    }

    /**
     * Asks the store whether the delivery is still ours, and waits for the answer.
     *
     * @param beginning has the store note that the handler begins
     */
    boolean confirm(boolean beginning) {
        try {
            return renew(beginning).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SessionTimerException cause ? cause : e;
        }
    }

    private CompletableFuture<Boolean> renew(boolean beginning) {
        Duration lease = context.settings().lease();
        return context.store()
                .renew(timer(), timerShard.shard, List.of(claim.lease()), lease, beginning)
                .thenApply(Set::isEmpty);
    }

    @Nullable
    Duration snoozed() {
        return snooze;
    }

    int payloadBytes() {
        byte[] payload = claim.payload();
        return payload == null ? 0 : payload.length;
    }

    /** A timeout that has lost two leases may be what kills its instances, or may only have been claimed with that. */
    boolean isSuspect() {
        return claim.attempt() - 1 - claim.failures() >= LOST_LEASES_OF_A_SUSPECT;
    }

    /** Returns the microseconds since the deadline, by the store's clock. */
    long lateness(long now) {
        return storeTime(now) - claim.dueAt();
    }

    /** Queues the result for the next poll of its timer shard. */
    void end(DeliveryResult result) {
        handlerEnded = true;
        context.schedule().settleSoon(timerShard, new PendingSettlement(this, result));
    }

    private long storeTime(long now) {
        return storeTimeAtReceipt + (now - receivedAt) / 1000;
    }
}
