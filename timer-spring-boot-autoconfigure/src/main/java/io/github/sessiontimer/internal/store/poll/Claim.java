package io.github.sessiontimer.internal.store.poll;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A timeout that a poll has leased to this instance.
 *
 * @param entry as the claim has left it, so that a settlement needs no read. Nobody changes it.
 */
public record Claim(TimerDefinition timer, LeaseId lease, Entry entry) {

    public String stage() {
        return timer.stageOrFirst(countdown().stage);
    }

    public long dueAt() {
        return countdown().dueAt;
    }

    /** Returns the number of this delivery, from 1. */
    public int attempt() {
        return countdown().attempts + 1;
    }

    /** Returns how many earlier deliveries were the handler's failure. The others ended with a lost lease. */
    public int failures() {
        return countdown().failures;
    }

    /** Returns whether it comes straight from its deadline, and is no retry, replay or repeat. */
    public boolean isFirstDelivery() {
        return countdown().state == Countdown.State.PENDING;
    }

    /** Returns whether it is so late that {@code overdue.action} applies instead of a handler. */
    public boolean lapses(long now) {
        return isFirstDelivery()
                && timer.overdue()
                        .lapses(now - Math.max(dueAt(), countdown().heldUpUntil.orElse(0)));
    }

    public OptionalLong sequence() {
        return countdown().sequence;
    }

    public @Nullable String group() {
        return countdown().group;
    }

    public @Nullable String trace() {
        return countdown().trace;
    }

    public byte @Nullable [] payload() {
        Blob payload = countdown().payload;
        return payload == null ? null : payload.bytes();
    }

    /** Returns whether it had a payload that the store kept apart from the entry, and no longer has. */
    public boolean hasLostPayload() {
        return countdown().payload != null && payload() == null;
    }

    public Countdown countdown() {
        return requireNonNull(entry.head());
    }

    /** Lets go of a payload that the store keeps apart from the entry, and so does not need for a settlement. */
    public Claim withoutLargePayload() {
        Blob payload = countdown().payload;
        if (payload == null || payload.storedAs() == null) {
            return this;
        }
        Claim light = new Claim(timer, lease, entry.copy());
        light.countdown().payload = new Blob(null, payload.storedAs());
        return light;
    }
}
