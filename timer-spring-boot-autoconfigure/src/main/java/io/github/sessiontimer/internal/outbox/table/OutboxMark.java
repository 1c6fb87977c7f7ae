package io.github.sessiontimer.internal.outbox.table;

/**
 * Names one row of the outbox. The store keeps it from when it applies the row until the row has been deleted.
 *
 * @param nonce random, since a database that is restored or truncated gives out its ids again
 */
public record OutboxMark(long id, long nonce) {}
