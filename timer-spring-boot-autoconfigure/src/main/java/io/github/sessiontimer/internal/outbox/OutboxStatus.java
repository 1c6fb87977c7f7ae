package io.github.sessiontimer.internal.outbox;

import java.time.Duration;

/**
 * What waits in the table.
 *
 * @param pending the rows, including those that are applied but not yet deleted
 * @param failed those among them that cannot be applied
 * @param age the time since the oldest row's call, or zero
 */
public record OutboxStatus(long pending, long failed, Duration age) {}
