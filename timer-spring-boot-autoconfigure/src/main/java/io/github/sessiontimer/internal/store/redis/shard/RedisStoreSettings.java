package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.List;

/**
 * The settings of the store on Redis.
 *
 * @param shards 1 to {@link #MAX_SHARDS}
 * @param instance this instance's name in the history
 */
public record RedisStoreSettings(
        String namespace,
        int shards,
        Duration commandTimeout,
        int minReplicas,
        List<TimerDefinition> timers,
        String instance) {

    public static final int MAX_SHARDS = 1024;

    public RedisStoreSettings(
            String namespace, int shards, Duration commandTimeout, int minReplicas, List<TimerDefinition> timers) {
        this(
                namespace,
                shards,
                commandTimeout,
                minReplicas,
                timers,
                timers.stream().allMatch(timer -> timer.keepHistory().isZero()) ? "" : HistoryNote.nameInstance());
    }
}
