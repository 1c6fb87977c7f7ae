package io.github.sessiontimer.internal.store.loss;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes that a store had taken, and no longer has: any of those after {@code since}, or of all if that is empty. */
public record Loss(Optional<Instant> since) {

    /** Returns the loss that covers both. */
    public Loss and(@Nullable Loss other) {
        if (other == null || since.isEmpty()) {
            return this;
        }
        return other.since.isEmpty() || other.since.get().isBefore(since.get()) ? other : this;
    }
}
