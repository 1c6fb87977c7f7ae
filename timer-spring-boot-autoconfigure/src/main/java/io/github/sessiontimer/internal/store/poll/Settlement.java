package io.github.sessiontimer.internal.store.poll;

import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;

/**
 * Ends a delivery. If its lease is no longer held, it changes nothing.
 *
 * @param caller has the calendars that the instance has looked up for it
 */
public record Settlement(Claim claim, Ending ending, Caller caller) {

    /** Undoes a claim whose handler never began. */
    public static Settlement release(Claim claim) {
        return new Settlement(claim, new Ending.Released(false), Caller.PLAIN);
    }

    public LeaseId lease() {
        return claim.lease();
    }

    public Command.Settle command() {
        return new Command.Settle(claim.timer(), claim.lease().token(), ending);
    }
}
