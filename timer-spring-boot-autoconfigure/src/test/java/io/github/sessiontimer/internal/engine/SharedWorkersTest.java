package io.github.sessiontimer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StartRules;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Handlers that hang hold up no other group, and no other timer. Sessions whose id begins with "hangs" hang. */
class SharedWorkersTest extends EngineRig {

    @BeforeEach
    void eightWorkers() {
        workers = 8;
    }

    private void startEngine() {
        engine(timeout -> {
            if (sessionOf(timeout).startsWith("hangs")) {
                block(timeout);
            }
        });
    }

    private void start(TimerDefinition of, String group, int count) {
        StartRules rules = new StartRules(OwnStages.NONE, null, group.endsWith("none") ? null : group);
        Command.Start start = new Command.Start(of, 0, false, false, false, OptionalLong.empty(), null, rules);
        IntStream.range(0, count)
                .mapToObj(n -> store.apply(group + " " + n, start))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private long begunOf(String group) {
        return begun.stream().filter(id -> id.startsWith(group)).count();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5})
    void groupsWhoseHandlersHangLeaveTheLastWorkerToTheOthers(int groups) {
        IntStream.range(0, groups).forEach(n -> start(timer, "hangs" + n, 50));
        startEngine();
        eventually().until(() -> begun.size() >= 7);

        start(timer, "small", 20);
        start(timer, "none", 20);

        eventually().until(() -> outcomes.size() == 40);
        assertThat(begunOf("hangs")).isEqualTo(7);
    }

    @Test
    @Tag("store")
    void soTheyDoOnManyShardsAfterQuickHandlersAndGoOnOnceTheyReturn() {
        store = new RedisTimerStore(
                RedisEndpoint.of(RedisExtension.shared().uri()),
                new RedisStoreSettings(UUID.randomUUID().toString(), 8, Duration.ofSeconds(20), 0, List.of(timer)));
        startEngine();
        start(timer, "quick", 300);
        eventually().until(() -> outcomes.size() == 300);
        start(timer, "hangs", 2000);
        eventually().until(() -> begunOf("hangs") >= 7);

        start(timer, "small", 20);

        eventually().until(() -> outcomes.size() == 320);
        assertThat(begunOf("hangs")).isEqualTo(7);
        gate.countDown();
        eventually().until(() -> outcomes.size() == 2320);
    }

    @Test
    void aGroupThatIsPassedOverCausesNoPolls() {
        pollInterval = Duration.ofMillis(50);
        start(timer, "hangs", 50);
        startEngine();
        eventually().until(() -> begun.size() >= 7);
        pollTimes.clear();
        lookTimes.clear();

        eventually().until(() -> lookTimes.size() >= 10);

        assertThat(pollTimes.size()).isLessThanOrEqualTo(lookTimes.size() + 5);
    }

    @Test
    void groupConcurrencySetsALowerLimit() {
        timer = Definitions.timer("idle", "group-concurrency=2");
        start(timer, "hangs a", 50);
        start(timer, "hangs b", 50);
        startEngine();
        eventually().until(() -> begun.size() >= 4);

        start(timer, "small", 20);

        eventually().until(() -> outcomes.size() == 20);
        assertThat(List.of(begunOf("hangs a"), begunOf("hangs b"))).containsExactly(2L, 2L);
        gate.countDown();
        eventually().until(() -> outcomes.size() == 120);
    }

    @Test
    void aFreeWorkerGoesToTheGroupThatHoldsTheFewest() {
        Semaphore mayEnd = new Semaphore(0);
        start(timer, "first", 50);
        engine(timeout -> {
            if (sessionOf(timeout).startsWith("first")) {
                mayEnd.acquire();
            } else {
                block(timeout);
            }
        });
        eventually().until(() -> begun.size() >= 7);
        start(timer, "second", 50);
        eventually().until(() -> begun.size() >= 8);

        mayEnd.release(3);

        eventually().until(() -> begun.size() >= 10);
        assertThat(List.of(begunOf("first"), begunOf("second"))).containsExactly(7L, 3L);
    }

    @Test
    void aGroupThatHoldsAWorkerKeepsItsShareOfTheRateWhileWorkersAreFree() {
        timer = Definitions.timer("idle", "max-rate=50");
        start(timer, "slow", 20);
        start(timer, "busy", 300);
        engine(timeout -> {
            if (sessionOf(timeout).equals("slow 0")) {
                block(timeout);
            }
        });

        eventually().until(() -> begunOf("slow") == 20);

        assertThat(begun.stream().limit(40))
                .filteredOn(id -> id.startsWith("slow"))
                .hasSizeGreaterThan(12);
    }

    @Test
    void twoTimersWhoseHandlersHangLeaveAWorkerToAThird() {
        otherTimers = List.of(Definitions.timer("second", ""), Definitions.timer("third", ""));
        start(timer, "hangs none", 50);
        start(otherTimers.get(0), "hangs none", 50);
        startEngine();
        eventually().until(() -> begun.size() >= 7);

        start(otherTimers.get(1), "none", 20);

        eventually().until(() -> outcomes.size() == 20);
        assertThat(begunOf("hangs")).isEqualTo(7);
    }
}
