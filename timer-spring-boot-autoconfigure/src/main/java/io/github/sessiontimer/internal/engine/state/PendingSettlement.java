package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Settled;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that has ended here, until the store confirms it. It keeps no large payload, so a shard that is away ties
 * up little memory. Guarded by the engine's lock.
 */
public final class PendingSettlement {

    public final Claim claim;

    /** What it costs a poll, by {@link Poll#weight}. */
    public final int weight;

    public Ending ending;

    /** Has the calendars that have been looked up for it. */
    public Caller caller;

    /** Whether an earlier poll with this settlement failed, and may have applied it all the same. */
    public boolean sentBefore;

    private final long leaseEndsAt;
    private final @Nullable Outcome lostAs;

    PendingSettlement(Delivery delivery, Ending ending) {
        this.claim = delivery.claim().withoutLargePayload();
        this.weight = Poll.weight(claim, ending);
        this.ending = ending;
        this.caller = delivery.caller();
        this.leaseEndsAt = delivery.leaseEndsAt;
        this.lostAs = delivery.lostAs;
    }

    public Settlement toSend() {
        return new Settlement(claim, ending, caller);
    }

    public LeaseId lease() {
        return claim.lease();
    }

    /** Returns how it has failed, or null if it has not. */
    public Ending.@Nullable Failed failure() {
        return ending instanceof Ending.WithoutCalendar stalled
                ? stalled.asFailure()
                : ending instanceof Ending.Failed failed ? failed : null;
    }

    /** Returns what is counted for it, or null if it was only handed back. */
    public @Nullable Outcome outcomeOf(Settled settled, long now) {
        return switch (settled) {
            case HANDLED -> Outcome.HANDLED;
            case RETRIED -> Outcome.RETRIED;
            case DEAD -> Outcome.DEAD;
            case DROPPED -> Outcome.DROPPED;
            case POSTPONED -> Outcome.POSTPONED;
            case GIVEN_UP -> Outcome.GIVEN_UP;
            case RELEASED -> null;
            case NOT_HELD -> lostAs != null ? lostAs : Outcome.ofLoss(leaseEndsAt, now);
        };
    }
}
