package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The latest counts of each timer, for readers that must not wait for the store. */
final class CountsCache {

    static final Duration PERIOD = Duration.ofSeconds(2);

    /** Past this many timers times shards, the period and the age grow in proportion, to bound the load on Redis. */
    private static final double MAX_TIMER_SHARDS_PER_PERIOD = 2048;

    /** Bridges one failed refresh, but no outage. */
    static final Duration MAX_AGE = Duration.ofSeconds(5);

    private final TimerStore store;
    private final List<TimerDefinition> timers;
    private final LongSupplier nanoTime;
    private final double stretch;
    private final Map<String, CachedCounts> readings = new ConcurrentHashMap<>();
    private final AtomicBoolean refreshing = new AtomicBoolean();

    private record CachedCounts(TimerCounts counts, long takenAt) {}

    CountsCache(TimerStore store, List<TimerDefinition> timers, LongSupplier nanoTime) {
        this.store = store;
        this.timers = timers;
        this.nanoTime = nanoTime;
        this.stretch = Math.max(1, timers.size() * store.shards() / MAX_TIMER_SHARDS_PER_PERIOD);
    }

    /** Returns how often to {@link #refresh}. */
    long periodMillis() {
        return (long) (PERIOD.toMillis() * stretch);
    }

    /** Returns nothing if the store has not answered lately. */
    Optional<TimerCounts> current(String timer) {
        return Optional.ofNullable(readings.get(timer))
                .filter(reading -> nanoTime.getAsLong() - reading.takenAt() <= (long) (MAX_AGE.toNanos() * stretch))
                .map(CachedCounts::counts);
    }

    /** Asks for the counts of the declared timers and of these, unless the last request is still unanswered. Does not block. */
    @SuppressWarnings("FutureReturnValueIgnored") // The store logs an outage, and the poller counts its errors.
    void refresh(List<TimerDefinition> undeclared) {
        if (refreshing.compareAndSet(false, true)) {
            store.counts(Stream.concat(timers.stream(), undeclared.stream()).toList())
                    .whenComplete((countsByTimer, failure) -> {
                        if (failure == null) {
                            long now = nanoTime.getAsLong();
                            countsByTimer.forEach(
                                    (timer, counts) -> readings.put(timer, new CachedCounts(counts, now)));
                        }
                        refreshing.set(false);
                    });
        }
    }
}
