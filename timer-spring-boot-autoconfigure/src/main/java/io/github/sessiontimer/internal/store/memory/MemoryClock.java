package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.StoreClock;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/** The clock of the store in memory, which an instance can read at any moment. */
record MemoryClock(InstantSource source) implements StoreClock {

    long now() {
        return Micros.of(source.instant().truncatedTo(ChronoUnit.MICROS));
    }

    @Override
    public long[] earliestTimes() {
        return new long[] {now()};
    }

    @Override
    public long latestTime(int shard) {
        return now();
    }

    @Override
    public CompletableFuture<Void> read(int shard) {
        return CompletableFuture.allOf();
    }
}
