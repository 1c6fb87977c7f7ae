package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Following;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Progress;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.poll.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One claimed timeout on its way through this instance. Its mutable fields are guarded by the engine's lock. */
public final class Delivery implements Timeout {

    public final TimerShard timerShard;
    public final long receivedAt;

    /** How long the store took to answer the poll that claimed it. */
    public final long roundTrip;

    private final EngineContext context;
    private final Claim claim;
    private final long storeTimeAtReceipt;

    /** When the store last said that it is still ours, and so has not been stopped. */
    public long confirmedAt;

    /** When its lease runs out at the earliest, by this instance's clock. */
    public long leaseEndsAt;

    /** Whether a renewal is in flight. */
    public boolean renewing;

    /** Why it is no longer ours, once a renewal has found that out. */
    public @Nullable Outcome lostAs;

    /** Whether it came too late for its handler, and needs a worker only to look up its calendar. */
    public boolean lapsed;

    private volatile Caller caller = Caller.PLAIN;
    private volatile Following following = new Following(Long.MAX_VALUE, false);
    private volatile boolean handlerEnded;
    private volatile @Nullable Duration snooze;

    public Delivery(EngineContext context, SentPoll poll, Claim claim, long receivedAt, long storeTimeAtReceipt) {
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
                || storeTime(context.now()) + retry.backoffAfter(claim.failures()) >= following.dueAt();
    }

    @Override
    public TimerStatus status() {
        Function<String, BusinessHours> calendars = hours -> Objects.requireNonNullElseGet(
                caller.calendars().apply(hours),
                () -> context.settings().calendars().requireStored(hours));
        return new Progress(timer(), claim.countdown(), storeTimeAtReceipt).statusIfKnown(calendars);
    }

    /** Works out when the next stage or occurrence is due, if that is known. It may wait, so the worker does it. */
    public void findNextStage() {
        if (Following.exists(claim.countdown(), timer()) && findCalendar()) {
            following = Following.of(claim.countdown(), timer(), caller.calendars());
        }
    }

    /** Looks up the calendar if this ending may need it. The worker does that, so the lease is renewed meanwhile. */
    public void findCalendarFor(Ending ending) {
        boolean setsDeadline = ending instanceof Ending.Snoozed
                || ending instanceof Ending.Overdue
                || (ending instanceof Ending.Handled && claim.countdown().nextStage(timer()) != null);
        if (setsDeadline) {
            findCalendar();
        }
    }

    /** Waits only for a resolver that is quick. Returns false if the timer has a calendar and it is not at hand. */
    private boolean findCalendar() {
        String hours = claim.countdown().hours;
        if (hours == null || caller.calendars().apply(hours) != null) {
            return true;
        }
        try {
            Duration age = Duration.ofNanos(context.now() - receivedAt);
            caller = caller.knowing(hours, context.settings().calendars().requireStoredSoon(hours, age));
            return true;
        } catch (RuntimeException e) {
            // The stage can still be handled. CalendarLookups asks again when the timer has to go on, and reports it.
            return false;
        }
    }

    public Caller caller() {
        return caller;
    }

    /** Returns whether a later occurrence of its stage is due already, which is delivered in its place. */
    public boolean isMissed() {
        return following.isOccurrence()
                && storeTime(context.now()) >= following.dueAt()
                && !(claim.countdown().caughtUp && claim.isFirstDelivery());
    }

    /** Returns whether this is a retry that must not be made, as it would hold up what follows. */
    public boolean mustGiveWay() {
        return claim.failures() > 0
                && Following.exists(claim.countdown(), timer())
                && (claim.failures() >= timer().retry().maxAttempts() || storeTime(context.now()) >= following.dueAt());
    }

    @Override
    public boolean isCurrent() {
        return !handlerEnded && confirm(Lease.Renewal.EXTEND);
    }

    @Override
    public CompletableFuture<Boolean> isCurrentAsync() {
        return handlerEnded ? CompletableFuture.completedFuture(false) : renew(Lease.Renewal.EXTEND);
    }

    @Override
    public boolean snooze(Duration delay) {
        if (storeTime(context.now()) >= claim.countdown().lifetimeEnd.orElse(Long.MAX_VALUE)) {
            return false;
        }
        snooze = delay;
        return true;
    }

    /** Asks the store whether the delivery is still ours, and waits for the answer. */
    public boolean confirm(Lease.Renewal renewal) {
        try {
            return renew(renewal).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SessionTimerException cause ? cause : e;
        }
    }

    private CompletableFuture<Boolean> renew(Lease.Renewal renewal) {
        Duration lease = context.settings().lease();
        return context.store()
                .renew(timer(), timerShard.shard, List.of(claim.lease()), lease, renewal)
                .thenApply(Set::isEmpty);
    }

    @Nullable
    Duration snoozed() {
        return snooze;
    }

    long drawJitter() {
        return timer().drawJitter(context.settings().random());
    }

    public String groupName() {
        return Objects.requireNonNullElse(claim.group(), Turns.NO_GROUP);
    }

    public int payloadBytes() {
        byte[] payload = claim.payload();
        return payload == null ? 0 : payload.length;
    }

    public boolean isSuspect() {
        return claim.countdown().isSuspect();
    }

    /** Returns the microseconds since the deadline, by the store's clock. */
    public long lateness(long now) {
        return storeTime(now) - claim.dueAt();
    }

    /** Queues the ending for the next poll of its timer shard. */
    public void end(Ending ending) {
        handlerEnded = true;
        context.schedule().settleSoon(timerShard, new PendingSettlement(this, ending));
    }

    private long storeTime(long now) {
        return storeTimeAtReceipt + (now - receivedAt) / 1000;
    }
}
