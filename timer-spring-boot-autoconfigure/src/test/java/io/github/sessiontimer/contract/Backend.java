package io.github.sessiontimer.contract;

import static java.time.Duration.ofSeconds;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.RedisURI;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the instances of one test share: one process's memory, or one Redis. Both go by the test's clock. */
interface Backend extends AutoCloseable {

    TimerStore open(String namespace, int shards, List<TimerDefinition> timers);

    @Override
    default void close() {}

    static Backend inMemory(InstantSource clock) {
        Map<String, TimerStore> stores = new HashMap<>();
        return (namespace, shards, timers) ->
                stores.computeIfAbsent(namespace, unused -> new MemoryTimerStore(namespace, clock));
    }

    static Backend onRedis(InstantSource clock) {
        return onRedis(RedisExtension.shared().uri(), clock);
    }

    static Backend onRedis(RedisURI redis, InstantSource clock) {
        ClockProxy proxy = new ClockProxy(redis, clock);
        return new Backend() {
            @Override
            public TimerStore open(String namespace, int shards, List<TimerDefinition> timers) {
                return new RedisTimerStore(
                        RedisEndpoint.of(proxy.uri()),
                        new RedisStoreSettings(namespace, shards, ofSeconds(30), 0, timers));
            }

            @Override
            public void close() {
                proxy.close();
            }
        };
    }
}
