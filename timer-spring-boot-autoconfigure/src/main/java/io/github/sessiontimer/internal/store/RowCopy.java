package io.github.sessiontimer.internal.store;

/**
 * Says which row of the outbox a call was made from, and when.
 *
 * @param table the identity of the row's table
 * @param readAt a time before the row was last seen in its table
 */
public record RowCopy(long table, OutboxMark mark, long readAt) {

    /** Returns the time after which a store refuses this copy, as the row's mark might have expired. */
    public long freshUntil() {
        return readAt + Micros.of(OutboxStore.ROW_IS_FRESH_FOR);
    }
}
