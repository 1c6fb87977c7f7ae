package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.ClockBounds;
import io.github.sessiontimer.internal.store.StoreClock;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Reckons each shard's clock from this instance's monotonic one. */
public final class RedisClock implements StoreClock {

    private final List<Shard> shards;
    private final Scheduler scheduler;
    private final Duration callTimeout;
    private final Map<Integer, ClockBounds> clocks = new ConcurrentHashMap<>();
    private final Map<Integer, ClockJump> jumps = new ConcurrentHashMap<>();

    public RedisClock(List<Shard> shards, Scheduler scheduler, Duration callTimeout) {
        this.shards = shards;
        this.scheduler = scheduler;
        this.callTimeout = callTimeout;
    }

    @Override
    public long[] earliestTimes() {
        long now = monotonicMicros();
        long[] times = new long[shards.size()];
        clocks.forEach((shard, clock) -> times[shard] = now + clock.lowerOffset());
        return times;
    }

    @Override
    public long latestTime(int shard) {
        ClockBounds clock = clocks.get(shard);
        return clock == null ? Micros.of(Instant.now()) : monotonicMicros() + clock.upperOffset();
    }

    @Override
    public long corrected(int shard, long time) {
        return Math.min(jumps.getOrDefault(shard, ClockJump.NONE).correct(time), latestTime(shard));
    }

    @Override
    public CompletableFuture<Void> read(int shard) {
        long sentAt = monotonicMicros();
        return scheduler
                .within(callTimeout, shards.get(shard).readTime())
                .thenAccept(time ->
                        clocks.merge(shard, ClockBounds.of(time, sentAt, monotonicMicros()), (earlier, later) -> {
                            jumps.put(
                                    shard,
                                    jumps.getOrDefault(shard, ClockJump.NONE).after(earlier, later));
                            return later.after(earlier);
                        }));
    }

    private static long monotonicMicros() {
        return System.nanoTime() / 1000;
    }
}
