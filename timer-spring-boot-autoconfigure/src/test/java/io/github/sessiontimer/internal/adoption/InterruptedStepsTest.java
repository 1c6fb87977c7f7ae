package io.github.sessiontimer.internal.adoption;

import static io.github.sessiontimer.migration.Waits.eventually;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.CallKind;
import io.github.sessiontimer.internal.adoption.OldSet.Snapshot;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.migration.Instance;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisCluster;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An instance that dies or stalls between two steps is played by taking single steps. On a cluster, with 16 shards. */
class InterruptedStepsTest {

    private static final String OLD = "chat_timeouts";

    private static final RedisCluster cluster = RedisCluster.start(0);
    private static final Instance plain = new Instance(cluster, new Events(), "timers.idle.deliver=false");

    private final RedisCommands<String, String> redis =
            cluster.ownerOf(RedisCluster.slotOf(OLD)).admin();
    private final Instant later = Instant.now().truncatedTo(MILLIS).plusSeconds(3600);
    private final SessionTimer timer = plain.timer("idle");
    private final TimerDefinition definition = plain.bean(Settings.class).timer("idle");
    private final RedisTimerStore store = plain.bean(RedisTimerStore.class);
    private final Settings.Adoption adoption = new Settings.Adoption(definition, OLD);
    private final OldSet oldSet = new OldSet(store.access(), adoption, Duration.ofMinutes(1));
    private final OldSetSync sync = new OldSetSync(definition, oldSet, store);
    private final OldSetScanner survivor = new OldSetScanner(adoption, oldSet, sync);

    @AfterEach
    void cleanUp() {
        survivor.stop();
        cluster.primaries().forEach(primary -> primary.admin().flushall());
    }

    @AfterAll
    static void stop() {
        plain.close();
        cluster.close();
    }

    private void oldStart(Instant deadline) {
        redis.zadd(OLD, (double) deadline.toEpochMilli(), "a");
    }

    private Optional<Instant> dueAt() {
        return timer.status("a").map(TimerStatus::dueAt);
    }

    @Test
    void anEntryThatWasMarkedButNotCopiedIsCopiedByAnother() {
        oldStart(later);
        oldSet.look("a", "", CallKind.READ).join();
        assertThat(dueAt()).isEmpty();

        survivor.start(any -> true);

        eventually(() -> assertThat(dueAt()).contains(later));
    }

    @Test
    void anOldStopBetweenTheMarkAndTheCopyWins() {
        oldStart(later);
        Snapshot stalled = oldSet.look("a", "", CallKind.READ).join();
        redis.zrem(OLD, "a");
        sync.synchronize("a", "").join();

        assertThat(copy(stalled)).isFalse();
        assertThat(dueAt()).isEmpty();
        assertThat(redis.exists(OLD)).isZero();
    }

    @Test
    void aStalledAdopterCannotPutAnEarlierDeadlineBack() {
        oldStart(later);
        Snapshot stalled = oldSet.look("a", "", CallKind.READ).join();
        oldStart(later.plusSeconds(60));
        sync.synchronize("a", "").join();

        copy(stalled);
        sync.afterCall("a", stalled, Optional.empty()).join();

        assertThat(dueAt()).contains(later.plusSeconds(60));
        assertThat(redis.zscore(OLD, "a"))
                .isEqualTo(8e15 + (double) later.plusSeconds(60).toEpochMilli());
    }

    @Test
    void anEntryThatWasCopiedButNotSettledIsNotCopiedAgainOnceItHasEnded() {
        oldStart(later);
        sync.beforeCall("a", CallKind.READ).join();
        timer.stop("a");

        survivor.start(any -> true);

        eventually(() -> assertThat(redis.exists(OLD)).isZero());
        assertThat(dueAt()).isEmpty();
    }

    @Test
    void theMarkerOfAStopThatWasNotSettledIsSweptAway() {
        oldStart(later);
        sync.synchronize("a", "").join();
        sync.beforeCall("a", CallKind.STOP).join();
        timer.stop("a");

        survivor.start(any -> true);

        eventually(() -> assertThat(redis.exists(OLD)).isZero());
    }

    @Test
    void aStartKeepsItsMarkerWhicheverWayItRacesWithTheRemovalOfIt() {
        for (boolean removalFirst : new boolean[] {true, false}) {
            Snapshot starter = sync.beforeCall("a", CallKind.START).join();
            Snapshot remover = sync.beforeCall("a", CallKind.READ).join();
            Optional<StoredStatus> none = Optional.empty();
            timer.start("a");
            if (removalFirst) {
                sync.afterCall("a", remover, none).join();
            }
            sync.afterCall("a", starter, timer.status("a").map(status -> new StoredStatus(status, null)))
                    .join();
            if (!removalFirst) {
                sync.afterCall("a", remover, none).join();
            }

            assertThat(redis.zrem(OLD, "a")).isOne();
            sync.synchronize("a", "").join();
            assertThat(dueAt()).isEmpty();
        }
    }

    @Test
    void aStartThatIsStillOnItsWayKeepsItsMarkerSoAnOldStopCountsAfterItsCallerHasDied() {
        sync.beforeCall("a", CallKind.START).join();
        sync.synchronize("a", "").join();
        timer.start("a");

        assertThat(redis.zrem(OLD, "a")).isOne();
        sync.synchronize("a", "").join();
        assertThat(dueAt()).isEmpty();
    }

    @Test
    void theMarkerOfAStartThatNeverArrivesIsSweptAwayAfterItsTimeouts() {
        new OldSet(store.access(), adoption, Duration.ofMillis(50))
                .look("a", "", CallKind.START)
                .join();

        survivor.start(any -> true);

        eventually(() -> assertThat(redis.exists(OLD)).isZero());
    }

    @Test
    void aStepThatHasWaitedOutTheTimeoutFailsWithoutBeingSent() {
        OldSet impatient = new OldSet(store.access(), adoption, Duration.ZERO);
        CompletableFuture<Snapshot> late;
        pauseOldSet();
        try {
            var unused = impatient.look("a", "", CallKind.READ);
            late = impatient.look("b", "", CallKind.START);
        } finally {
            resumeOldSet();
        }

        assertThatThrownBy(late::join).hasCauseInstanceOf(TimerStoreUnavailableException.class);
        assertThat(redis.exists(OLD)).isZero();
    }

    @Test
    void aLeaseIsExtendedWhileTheLookIsStillWaiting() {
        String id = IntStream.range(0, 100)
                .mapToObj(i -> "s" + i)
                .filter(candidate -> {
                    timer.start(candidate);
                    boolean elsewhere = scoreOnAnotherServer(candidate) > 0;
                    timer.stop(candidate);
                    return elsewhere;
                })
                .findFirst()
                .orElseThrow();
        Events events = new Events();
        CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
        events.handler = event -> mayReturn.join();
        try (Instance adopter = new Instance(cluster, events, "timers.idle.adopt-from=" + OLD)) {
            try {
                adopter.timer("idle").start(id, Duration.ZERO);
                eventually(() -> assertThat(events.timeouts).hasSize(1));
                pauseOldSet();
                double before = scoreOnAnotherServer(id);

                var current = CompletableFuture.supplyAsync(events.timeouts.element()::isCurrent);

                eventually(() -> assertThat(scoreOnAnotherServer(id)).isGreaterThan(before));
                assertThat(current).isNotDone();
                resumeOldSet();
                assertThat(current.join()).isTrue();
            } finally {
                resumeOldSet();
                mayReturn.complete(true);
            }
        }
    }

    /** Returns 0 unless the session is in the schedule of a shard that is not on the old set's server. */
    private double scoreOnAnotherServer(String sessionId) {
        return cluster.primaries().stream()
                .map(primary -> primary.admin())
                .filter(server -> !server.clusterMyId().equals(redis.clusterMyId()))
                .flatMap(server -> server.keys("*:idle:schedule").stream().map(key -> server.zscore(key, sessionId)))
                .filter(Objects::nonNull)
                .findAny()
                .orElse(0.0);
    }

    private void pauseOldSet() {
        client("PAUSE", "60000", "WRITE");
    }

    private void resumeOldSet() {
        client("UNPAUSE");
    }

    private void client(String... arguments) {
        redis.dispatch(
                CommandType.CLIENT,
                new StatusOutput<>(StringCodec.UTF8),
                new CommandArgs<>(StringCodec.UTF8).addValues(arguments));
    }

    private boolean copy(Snapshot seen) {
        return store.applyOnce(sync.importOf("a", seen)).join();
    }
}
