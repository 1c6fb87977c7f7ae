package io.github.sessiontimer.internal.observability;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CountsCacheTest {

    private static final TimerCounts COUNTS = new TimerCounts(7, 0, 0, 0, Duration.ZERO, false, 0, Duration.ZERO);

    private static final TimerDefinition TIMER = new TimerDefinition(
            "idle",
            "idle",
            List.of(new TimerDefinition.Stage("timeout", Duration.ZERO)),
            false,
            null,
            false,
            null,
            Duration.ZERO,
            Duration.ZERO,
            new TimerDefinition.Retry(1, Duration.ZERO, Duration.ZERO),
            new TimerDefinition.Overdue(Duration.ZERO, TimerDefinition.Overdue.Action.FIRE),
            0,
            0,
            1,
            0,
            false,
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            false,
            true);

    private final List<CompletableFuture<Map<String, TimerCounts>>> calls = new ArrayList<>();
    private long now;
    private int shards = 1;

    private final TimerStore store = (TimerStore) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {TimerStore.class}, (proxy, method, arguments) -> {
                if (method.getName().equals("shards")) {
                    return shards;
                }
                CompletableFuture<Map<String, TimerCounts>> call = new CompletableFuture<>();
                calls.add(call);
                return call;
            });

    private final CountsCache cache = new CountsCache(store, List.of(TIMER), () -> now);

    @Test
    void aReadNeitherCallsTheStoreNorWaitsForIt() {
        assertThat(cache.current("idle")).isEmpty();
        assertThat(calls).isEmpty();

        cache.refresh(List.of());
        assertThat(cache.current("idle")).isEmpty();

        calls.get(0).complete(Map.of("idle", COUNTS));
        assertThat(cache.current("idle")).contains(COUNTS);
    }

    @Test
    void veryManyTimersAndShardsAreCountedLessOften() {
        assertThat(cache.periodMillis()).isEqualTo(2000);
        shards = 256;

        assertThat(new CountsCache(store, Collections.nCopies(100, TIMER), () -> now).periodMillis())
                .isEqualTo(25_000);
    }

    @Test
    void refreshesDoNotPileUpOnAStoreThatHangs() {
        cache.refresh(List.of());
        cache.refresh(List.of());

        assertThat(calls).hasSize(1);
    }

    @Test
    void countsOutliveOneFailureButNotAnOutageAndReturnAfterIt() {
        cache.refresh(List.of());
        calls.get(0).complete(Map.of("idle", COUNTS));
        cache.refresh(List.of());
        calls.get(1).completeExceptionally(new SessionTimerException("Away"));

        now = CountsCache.MAX_AGE.toNanos();
        assertThat(cache.current("idle")).contains(COUNTS);
        now++;
        assertThat(cache.current("idle")).isEmpty();

        cache.refresh(List.of());
        calls.get(2).complete(Map.of("idle", COUNTS));
        assertThat(cache.current("idle")).contains(COUNTS);
    }
}
