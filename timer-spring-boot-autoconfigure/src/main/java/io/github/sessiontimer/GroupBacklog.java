package io.github.sessiontimer;

import java.time.Instant;
import java.util.Optional;

/**
 * What one {@linkplain StartOptions#group group} has waiting for a worker.
 *
 * @param group empty for the timers that have no group
 * @param due how many of its timeouts and retries are due, and not claimed
 * @param oldestDueAt when the oldest of them fell due
 * @param suspended whether the group is {@linkplain SessionTimerAdmin#suspendGroup suspended}
 */
public record GroupBacklog(Optional<String> group, long due, Instant oldestDueAt, boolean suspended) {}
