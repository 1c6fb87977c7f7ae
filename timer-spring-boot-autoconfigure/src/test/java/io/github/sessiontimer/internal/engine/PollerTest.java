package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PollerTest extends EngineRig {

    @Test
    void aHintWakesThePollerLongBeforeItsInterval() {
        assertWokenOver(store, store);
    }

    @Test
    @Tag("store")
    void aHintFromAnotherInstanceWakesThePollerThroughRedis() {
        RedisEndpoint redis = RedisEndpoint.of(RedisExtension.shared().uri());
        RedisStoreSettings settings =
                new RedisStoreSettings(UUID.randomUUID().toString(), 4, ofSeconds(20), 0, List.of(timer));
        try (TimerStore polled = new RedisTimerStore(redis, settings);
                TimerStore written = new RedisTimerStore(redis, settings)) {
            assertWokenOver(polled, written);
        }
    }

    /** The first may be found by the first look, and the second by the one after subscribing. */
    private void assertWokenOver(TimerStore polled, TimerStore written) {
        List<Instant> handledAt = new CopyOnWriteArrayList<>();
        Engine engine = engine(polled, timeout -> handledAt.add(Instant.now()));
        for (int i = 0; i < 5; i++) {
            int round = i;
            Instant earliest = Instant.now().plusMillis(30).truncatedTo(ChronoUnit.MICROS);
            written.apply("s" + i, startIn(ofMillis(30))).join();
            eventually().until(() -> outcomes.size() > round);
            assertThat(handledAt.get(i)).isAfterOrEqualTo(earliest);
        }
        engine.stop(Duration.ZERO).join();
    }

    @Test
    void aLostHintCostsAtMostThePollInterval() {
        pollInterval = ofMillis(100);
        engine(timeout -> {});
        eventually().until(() -> !lookTimes.isEmpty());
        store.listen(new HintListener() {
            @Override
            public void dueIn(String name, int shard, long micros) {}

            @Override
            public void missedHints() {}
        });

        start("a");

        eventually().until(() -> begun.contains("a"));
    }

    @Test
    void anIdlePollerMakesOneCallPerIntervalHoweverManyTimersAreStarted() {
        pollInterval = ofMillis(100);
        long began = System.nanoTime();
        engine(timeout -> {});
        AtomicInteger sessions = new AtomicInteger();

        eventually().until(() -> {
            store.apply("s" + sessions.incrementAndGet(), startIn(ofSeconds(50)))
                    .join();
            return lookTimes.size() >= 6;
        });

        assertThat(ofNanos(lookTimes.get(5) - began)).isGreaterThanOrEqualTo(ofMillis(500));
        assertThat(pollTimes).isEmpty();
        assertThat(renewals).hasValue(0);
    }

    @Test
    void looksCoverAtMost2048PairsOfATimerAndAShardInASecond() {
        pollInterval = ofMillis(1);
        otherTimers = IntStream.range(1, 256)
                .mapToObj(n -> Definitions.timer("other" + n, ""))
                .toList();
        engine(timeout -> {});
        eventually().until(() -> !lookTimes.isEmpty());

        long began = System.nanoTime();
        lookTimes.clear();
        eventually().until(() -> lookTimes.size() >= 12);

        // Four of the twelve may have been asked for before the count began, which leaves 8 * 256 pairs.
        assertThat(ofNanos(lookTimes.get(11) - began)).isGreaterThanOrEqualTo(ofSeconds(1));
    }

    @Test
    void anInstanceWithSlowHandlersClaimsNoMoreThanItsWorkersAndLeavesTheRestToOthers() {
        IntStream.range(0, 100).forEach(n -> start("s" + n));
        AtomicLong mostHeld = new AtomicLong();
        engine(timeout -> {
            Thread.sleep(50);
            mostHeld.accumulateAndGet(counts().firing(), Math::max);
            if (begun.size() > 8) {
                block(timeout);
            }
        });
        eventually().until(() -> begun.size() > 8 && counts().firing() == 2 && begun.size() == outcomes.size() + 2);
        assertThat(mostHeld).hasValue(2);

        engine(timeout -> {});

        eventually().until(() -> outcomes.size() == 98);
        assertThat(begun).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void neitherBusyWorkersNorAnOutageCountAsBeingBehind() {
        pollInterval = ofMillis(20);
        IntStream.range(0, 10).forEach(n -> start("s" + n));
        Engine engine = engine(this::block);
        eventually().until(() -> begun.size() == 2 && lookTimes.size() > 75);
        assertThat(engine.behindFor()).isLessThan(ofSeconds(1));

        polling = Link.DOWN;
        gate.countDown();
        lookTimes.clear();

        eventually().until(() -> lookTimes.size() > 75);
        assertThat(engine.behindFor()).isLessThan(ofSeconds(1));
    }

    @Test
    void quickHandlersAreServedInBatches() {
        IntStream.range(0, 3000).forEach(n -> start("s" + n));

        engine(timeout -> {});

        eventually().until(() -> outcomes.size() == 3000);
        assertThat(largestRoom).hasValueGreaterThan(100);
    }

    @Test
    void anAcknowledgementThatFailedIsSentAgainAndTheHandlerDoesNotRunTwice() {
        engine(timeout -> polling = Link.DOWN);
        start("a");
        eventually().until(() -> storeFailures.get() >= 2);
        assertThat(outcomes).isEmpty();

        polling = Supplier::get;

        eventually().until(() -> state("a").isEmpty() && outcomes.equals(List.of(Outcome.HANDLED)));
        assertThat(begun).containsExactly("a");
    }

    @Test
    void timeoutsAreDeliveredOverAStoreThatTakesMostOfASecondToAnswer() {
        Executor later = CompletableFuture.delayedExecutor(600, TimeUnit.MILLISECONDS);
        polling = call -> call.get().thenApplyAsync(reply -> reply, later);
        renewing = polling;
        start("a");

        engine(timeout -> {});

        eventually().until(() -> begun.contains("a"));
    }
}
