package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One timer or one shard does not hold up the others. */
class FairnessTest extends EngineRig {

    @Test
    void aTimerWithSlowHandlersLeavesAWorkerForAnother() {
        TimerDefinition other = Definitions.timer("other", "");
        otherTimers = List.of(other);
        workers = 8;
        IntStream.range(0, 200).forEach(n -> start("slow " + n));
        engine(timeout -> {
            if (timeout.timer().equals(timer)) {
                block(timeout);
            }
        });
        eventually().until(() -> begun.size() >= 7);

        store.apply("quick", new Command.Start(other, 0, false, false, false, OptionalLong.empty(), null))
                .join();

        eventually().until(() -> begun.contains("quick"));
        assertThat(begun).hasSize(8);
    }

    @Test
    void theOnlyTimerThatIsListenedToGetsEveryWorker() {
        workers = 8;
        IntStream.range(0, 20).forEach(n -> start("slow " + n));

        engine(this::block);

        eventually().until(() -> begun.size() == 8);
    }

    @Test
    @Tag("store")
    void aShardThatDiesWhileItsSuspectRunsDoesNotHoldUpTheSuspectsOfAnother() {
        store = new RedisTimerStore(
                RedisEndpoint.of(RedisExtension.shared().uri()),
                new RedisStoreSettings(UUID.randomUUID().toString(), 2, ofSeconds(20), 0, List.of(timer)));
        IntStream.range(0, 10).forEach(n -> start("s" + n));
        for (int shard = 0; shard < 2; shard++) {
            loseLeases(shard, "first");
            loseLeases(shard, "second");
        }
        Set<Integer> shardsHandled = ConcurrentHashMap.newKeySet();

        engine(timeout -> {
            Delivery delivery = (Delivery) timeout;
            if (delivery.isSuspect() && shardsHandled.add(delivery.timerShard.shard) && deadShard < 0) {
                deadShard = delivery.timerShard.shard;
            }
        });

        eventually().until(() -> shardsHandled.size() == 2);
    }

    /** Claims all that is due on the shard, for a lease that ends at once. */
    private void loseLeases(int shard, String token) {
        Set<String> stages = Set.of(TimerDefinition.ONLY_STAGE);
        Poll poll = Polls.of(timer, shard, stages, List.of(), 100, token, ofMillis(1));
        eventually().until(() -> !store.poll(poll).join().claims().isEmpty());
    }
}
