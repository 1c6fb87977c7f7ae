package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One claimed timeout on its way through this instance. Its mutable fields are guarded by the engine's lock. */
final class Delivery implements Timeout {

    /** After two leases that ran out, it may be what kills its instances, or may only have been near what does. */
    private static final int SUSPECT_AFTER = 2;

    final TimerShard feed;
    final long receivedAt;
    private final EngineContext context;
    private final Claim claim;
    private final long storeTimeAtReceipt;

    /** When the store last said that it still stands. */
    long checkedAt;
    /** When its lease was last asked for. */
    long leasedAt;

    boolean renewing;
    /** Why it is no longer ours, once that is known. */
    @Nullable
    Outcome lostAs;

    @Nullable
    DeliveryResult ending;

    private volatile boolean handlerEnded;
    private volatile @Nullable Duration snooze;

    Delivery(EngineContext context, TimerShard feed, Claim claim, long receivedAt, long storeTimeAtReceipt) {
        this.context = context;
        this.feed = feed;
        this.claim = claim;
        this.receivedAt = receivedAt;
        this.storeTimeAtReceipt = storeTimeAtReceipt;
        // The reply may have lain unread while this JVM stood still, so its age counts from the request.
        this.checkedAt = feed.sentAt;
        this.leasedAt = feed.sentAt;
    }

    @Override
    public TimerDefinition timer() {
        return feed.queue.timer;
    }

    @Override
    public Claim claim() {
        return claim;
    }

    @Override
    public boolean isCurrent() {
        return !handlerEnded && confirm(false);
    }

    @Override
    public boolean snooze(Duration delay) {
        if (storeTime(context.now()) >= claim.lifetimeEnd().orElse(Long.MAX_VALUE)) {
            return false;
        }
        snooze = delay;
        return true;
    }

    /** Asks the store, and waits for its answer. */
    boolean confirm(boolean beginning) {
        try {
            return context.store()
                    .renew(
                            timer(),
                            feed.shard,
                            List.of(claim.lease()),
                            context.settings().lease(),
                            beginning)
                    .join()
                    .isEmpty();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SessionTimerException cause ? cause : e;
        }
    }

    @Nullable
    Duration snoozed() {
        return snooze;
    }

    boolean isSuspect() {
        return claim.attempt() - 1 - claim.failures() >= SUSPECT_AFTER;
    }

    /** Returns the microseconds since the deadline, by the store's clock. */
    long lateness(long now) {
        return storeTime(now) - claim.dueAt();
    }

    /** Notes that the store no longer has it under our token. */
    Outcome lose(long now) {
        if (lostAs == null) {
            lostAs = now - leasedAt >= context.settings().lease().toNanos() ? Outcome.LEASE_LOST : Outcome.SUPERSEDED;
        }
        return lostAs;
    }

    /** Queues the ending for the feed's next poll. */
    void end(DeliveryResult how) {
        handlerEnded = true;
        ending = how;
        feed.unsettled.add(this);
        if (feed.inFlight == null) {
            context.alarm().ring();
        }
    }

    private long storeTime(long now) {
        return storeTimeAtReceipt + (now - receivedAt) / 1000;
    }

    @Override
    public String toString() {
        return describe(timer(), claim.lease().sessionId()) + ", stage '" + claim.stage() + "', attempt "
                + claim.attempt();
    }

    /** A session id may hold line breaks, which must not become lines of the log. */
    static String describe(TimerDefinition timer, String sessionId) {
        return "timer '" + timer.name() + "', session '" + sessionId.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "\uFFFD")
                + "'";
    }
}
