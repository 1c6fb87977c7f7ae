package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that has ended here, until the store confirms it. It keeps no payload, so a shard that is away ties up
 * little memory. Guarded by the engine's lock.
 */
final class PendingSettlement {

    /** Without its payload. */
    final Claim claim;

    /** The calendar that the claim names, if the worker has looked it up. */
    final @Nullable BusinessHours calendar;

    DeliveryResult result;
    /** What the store is sent: the result's settlement, with whatever has been found out about business hours. */
    Settlement toSend;

    final String stage;
    final int attempt;

    /** What it costs a poll, by {@link Poll#weight}. */
    final int weight;

    /** Whether an earlier poll with this settlement failed, and may have applied it all the same. */
    boolean sentBefore;

    private final long leaseEndsAt;
    private final @Nullable Outcome lostAs;

    PendingSettlement(Delivery delivery, DeliveryResult result) {
        this.claim = delivery.claim().withoutPayload();
        this.calendar = delivery.calendar();
        this.result = result;
        this.toSend = result.settlement();
        this.stage = delivery.claim().stage();
        this.attempt = delivery.claim().attempt();
        this.weight = Poll.weight(delivery.timer(), delivery.claim(), result.settlement());
        this.leaseEndsAt = delivery.leaseEndsAt;
        this.lostAs = delivery.lostAs;
    }

    Lease lease() {
        return result.settlement().lease();
    }

    /** Returns why the store did not have the delivery under our token any more. */
    Outcome whyLost(long now) {
        return lostAs != null ? lostAs : Outcome.ofLoss(leaseEndsAt, now);
    }
}
