package io.github.sessiontimer.internal.keyexpiry;

import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.migration.Instance;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Tag("store")
class ExpiryWriterTest {

    private static final RedisServer server = RedisServer.start();
    private static final Instance instance = new Instance(server, new Events(), "deliver=false");

    private final SessionTimer timer = instance.timer("default");
    private final TimerDefinition definition = instance.bean(Settings.class).timer("default");
    private final RedisTimerStore store = instance.bean(RedisTimerStore.class);
    private final Command.Start start =
            new Command.Start(definition, 0, false, false, false, OptionalLong.empty(), null);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void cleanUp() {
        threads.shutdownNow();
        server.admin().flushall();
    }

    @AfterAll
    static void stop() {
        instance.close();
        server.close();
    }

    private void hear(ExpiryWriter writer, BeaconSegment segment, int expiries) {
        for (int i = 0; i < expiries; i++) {
            writer.offer(start, segment.beacon + ++segment.count, segment);
        }
    }

    private static CompletableFuture<?> stored(ExpiryWriter writer) {
        CompletableFuture<Boolean> stored = new CompletableFuture<>();
        writer.whenStored(() -> stored.complete(true));
        return stored;
    }

    @Test
    void whatDoesNotFitIsALossThatAnotherInstanceCanStillMakeGood() {
        ExpiryWriter small = new ExpiryWriter(store, 1200);
        BeaconSegment segment = new BeaconSegment("a", System.nanoTime());
        hear(small, segment, 50);
        threads.execute(small);
        stored(small).join();
        hear(small, segment, 5);
        stored(small).join();
        assertThat(timer.count()).isEqualTo(10);
        assertThat(small.takeLoss()).isTrue();

        timer.stop("a1");
        ExpiryWriter other = new ExpiryWriter(store);
        threads.execute(other);
        hear(other, new BeaconSegment("a", System.nanoTime()), 55);
        stored(other).join();
        assertThat(timer.count()).isEqualTo(54);
        assertThat(other.takeLoss()).isFalse();
    }

    @Test
    void whatTheStoreMayHaveForgottenIsALossAndNoRepeat() {
        ExpiryWriter writer = new ExpiryWriter(store);
        threads.execute(writer);
        hear(
                writer,
                new BeaconSegment("a", System.nanoTime() - Duration.ofMinutes(6).toNanos()),
                3);
        stored(writer).join();
        assertThat(timer.count()).isZero();
        assertThat(writer.takeLoss()).isTrue();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void expiriesWaitWhileRedisIsFull(CapturedOutput log) {
        ExpiryWriter writer = new ExpiryWriter(store);
        threads.execute(writer);
        server.admin().configSet("maxmemory", "1");
        hear(writer, new BeaconSegment("a", System.nanoTime()), 300);
        CompletableFuture<?> stored = stored(writer);
        eventually(() -> assertThat(log.getAll()).contains("cannot be stored as timeouts now", "OOM"));
        assertThat(stored).isNotDone();

        server.admin().configSet("maxmemory", "0");
        stored.join();
        assertThat(timer.count()).isEqualTo(300);
        assertThat(writer.takeLoss()).isFalse();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aShardThatFailsHoldsUpOnlyCheckpointsAndLeavesMemoryToTheOthers(CapturedOutput log) {
        try (Instance sharded = new Instance(server, new Events(), "deliver=false", "namespace=two", "shards=2")) {
            RedisTimerStore shards = sharded.bean(RedisTimerStore.class);
            SessionTimer timers = sharded.timer("default");
            Map<Boolean, List<String>> ids = IntStream.range(100, 300)
                    .mapToObj(String::valueOf)
                    .collect(Collectors.partitioningBy(id -> shards.shardOf(id) == 0));
            List<String> blocked = ids.get(true);
            List<String> healthy = ids.get(false);
            String pattern = "*:two:{0-*}:of-2:default:records";
            eventually(() -> assertThat(server.admin().keys(pattern)).hasSize(1));
            String records = server.admin().keys(pattern).get(0);
            server.admin().rename(records, "aside");
            server.admin().set(records, "of the wrong type");

            BeaconSegment segment = new BeaconSegment("a", System.nanoTime());
            ExpiryWriter writer = new ExpiryWriter(shards, 20 * new Expiry(start, "100", segment, 1).bytes());
            Consumer<String> hear = id -> {
                segment.count++;
                writer.offer(start, id, segment);
            };
            threads.execute(writer);
            hear.accept(blocked.get(0));
            CompletableFuture<?> stored = stored(writer);
            eventually(() -> assertThat(log.getAll()).contains("in shard 0 cannot be stored"));
            for (int i = 1; i < 25; i++) {
                String id = healthy.get(i);
                hear.accept(blocked.get(i));
                hear.accept(id);
                eventually(() -> assertThat(timers.status(id)).isPresent());
            }
            assertThat(stored).isNotDone();
            assertThat(writer.takeLoss()).isTrue();

            server.admin().rename("aside", records);
            eventually(() -> assertThat(stored).isDone());
            stored(writer).join();
            assertThat(blocked.subList(0, 10)).allMatch(id -> timers.status(id).isPresent());
            assertThat(blocked.subList(15, 25)).allMatch(id -> timers.status(id).isEmpty());
        }
    }

    @Test
    void anExpiryCannotOvertakeOneThatFailed() {
        assertThatException().isThrownBy(() -> expire("2", 2, 1)).withMessageContaining("The change before this one");
        assertThat(expire("1", 1, 0)).isTrue();
    }

    @Test
    void marksAreSweptWhenTheirTimeIsUp() {
        expire("1", 1, 0);
        String ends = server.admin().keys("*:expired:mark-ends").get(0);
        String marks = server.admin().keys("*:expired:marks").get(0);
        assertThat(server.admin().hkeys(marks)).contains("a");

        server.admin().zadd(ends, 1, "a");

        RedisStoreSettings settings = new RedisStoreSettings(
                        instance.bean(Settings.class).namespace(), 1, Duration.ofSeconds(30), 0, List.of(definition))
                .withLedgers(List.of(KeyExpiries.LEDGER));
        try (RedisTimerStore sweeper = new RedisTimerStore(RedisEndpoint.of(server.uri()), settings)) {
            sweeper.lookAhead(0, List.of(new WatchedTimer(definition, Set.of())))
                    .join();
        }
        assertThat(server.admin().hkeys(marks)).containsExactly("");
    }

    @ParameterizedTest
    @ValueSource(strings = {"marks", "mark-ends"})
    void aLedgerOfTheWrongTypeIsNamedAndLosesNoExpiry(String kind) {
        expire("1", 1, 0);
        String key = server.admin().keys("*:expired:" + kind).get(0);
        server.admin().set(key, "a string");

        assertThatException().isThrownBy(() -> expire("2", 2, 0)).withMessageContaining(key);

        server.admin().del(key);
        assertThat(expire("2", 2, 0)).isTrue();
        assertThat(timer.status("2")).isPresent();
    }

    private boolean expire(String sessionId, long position, long after) {
        Mark mark = Mark.inSeries(KeyExpiries.LEDGER, "a", position, after);
        return store.applyOnce(Change.of(sessionId, List.of(start)).marked(mark))
                .join();
    }
}
