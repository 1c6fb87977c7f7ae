package io.github.sessiontimer.internal.outbox.table;

import org.jspecify.annotations.Nullable;

/**
 * One committed change.
 *
 * @param calledAt the time of the call, on the store's clock
 * @param steps in the {@link RowFormat} of this {@code version}
 * @param error why it could not be applied, as last reported
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are told apart by their marks.
public record OutboxRow(
        OutboxMark mark,
        long sessionKey,
        String sessionId,
        long calledAt,
        int version,
        byte[] steps,
        @Nullable String error) {}
