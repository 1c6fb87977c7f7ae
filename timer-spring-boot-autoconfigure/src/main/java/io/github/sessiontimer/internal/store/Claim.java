package io.github.sessiontimer.internal.store;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A timeout that a poll has leased to this instance.
 *
 * @param attempt the number of this delivery, from 1
 * @param failures how many earlier deliveries were the handler's failure; the others ended with a lost lease
 * @param fresh true if it comes straight from its deadline, and is no retry, replay or repeat
 * @param ownTimeout the timeout that its start chose, if that was stored
 * @param lifetimeEnd the time past which no snooze may push it
 * @param trace the trace context and baggage that its start stored
 * @param hours the name of the calendar that the timer counts in, if any
 * @param nextStage null unless stages count from the start, and one follows
 */
@SuppressWarnings("ArrayRecordComponent") // Claims are never compared, and the payload is not copied again.
public record Claim(
        Lease lease,
        String stage,
        long dueAt,
        int attempt,
        int failures,
        boolean fresh,
        OptionalLong sequence,
        OptionalLong ownTimeout,
        OptionalLong lifetimeEnd,
        @Nullable String group,
        @Nullable String trace,
        @Nullable String hours,
        byte @Nullable [] payload,
        @Nullable NextStage nextStage) {

    public Claim withoutPayload() {
        return payload == null
                ? this
                : new Claim(
                        lease,
                        stage,
                        dueAt,
                        attempt,
                        failures,
                        fresh,
                        sequence,
                        ownTimeout,
                        lifetimeEnd,
                        group,
                        trace,
                        hours,
                        null,
                        nextStage);
    }

    /** Returns the same claim under another token. */
    public Claim under(String token) {
        Lease moved = new Lease(lease.sessionId(), token);
        return new Claim(
                moved,
                stage,
                dueAt,
                attempt,
                failures,
                fresh,
                sequence,
                ownTimeout,
                lifetimeEnd,
                group,
                trace,
                hours,
                payload,
                nextStage);
    }
}
