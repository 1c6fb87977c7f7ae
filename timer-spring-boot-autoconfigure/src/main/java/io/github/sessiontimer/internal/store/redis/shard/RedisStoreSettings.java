package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.definition.Application;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.InstanceName;
import io.github.sessiontimer.internal.store.marks.Mark;
import java.time.Duration;
import java.util.List;

/**
 * The settings of the store on Redis.
 *
 * @param shards 1 to {@link #MAX_SHARDS}
 * @param ledgers those that the {@linkplain Mark marks} of this instance's changes name
 * @param instance this instance's name in the history
 */
public record RedisStoreSettings(
        String namespace,
        int shards,
        Duration commandTimeout,
        int minReplicas,
        List<TimerDefinition> timers,
        List<String> ledgers,
        Application application,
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
                List.of(),
                Application.UNKNOWN,
                timers.stream().allMatch(timer -> timer.keepHistory().isZero()) ? "" : InstanceName.create());
    }

    public RedisStoreSettings withLedgers(List<String> names) {
        return new RedisStoreSettings(
                namespace, shards, commandTimeout, minReplicas, timers, names, application, instance);
    }

    public RedisStoreSettings of(Application owner) {
        return new RedisStoreSettings(namespace, shards, commandTimeout, minReplicas, timers, ledgers, owner, instance);
    }
}
