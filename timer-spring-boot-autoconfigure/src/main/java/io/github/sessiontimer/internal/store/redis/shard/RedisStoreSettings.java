package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.List;

/**
 * The settings of the store on Redis.
 *
 * @param shards 1 to {@link #MAX_SHARDS}
 */
public record RedisStoreSettings(
        String namespace, int shards, Duration commandTimeout, int minReplicas, List<TimerDefinition> timers) {

    public static final int MAX_SHARDS = 1024;
}
