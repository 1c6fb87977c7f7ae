package io.github.sessiontimer.internal.adoption;

import static io.github.sessiontimer.migration.Waits.eventually;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.adoption.OldSet.Intent;
import io.github.sessiontimer.internal.adoption.OldSet.Sighting;
import io.github.sessiontimer.internal.spring.Settings;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.migration.Instance;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisCluster;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import java.util.Optional;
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
    private final OldSet oldSet = new OldSet(store.access(), adoption);
    private final Mirror mirror = new Mirror(definition, oldSet, store);
    private final Sweep survivor = new Sweep(adoption, oldSet, mirror);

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
        oldSet.look("a", "", Intent.READ).join();
        assertThat(dueAt()).isEmpty();

        survivor.start();

        eventually(() -> assertThat(dueAt()).contains(later));
    }

    @Test
    void anOldStopBetweenTheMarkAndTheCopyWins() {
        oldStart(later);
        Sighting stalled = oldSet.look("a", "", Intent.READ).join();
        redis.zrem(OLD, "a");
        mirror.align("a", "").join();

        assertThat(copy(stalled)).isFalse();
        assertThat(dueAt()).isEmpty();
        assertThat(redis.exists(OLD)).isZero();
    }

    @Test
    void aStalledAdopterCannotPutAnEarlierDeadlineBack() {
        oldStart(later);
        Sighting stalled = oldSet.look("a", "", Intent.READ).join();
        oldStart(later.plusSeconds(60));
        mirror.align("a", "").join();

        copy(stalled);
        mirror.close("a", stalled, Optional.empty()).join();

        assertThat(dueAt()).contains(later.plusSeconds(60));
        assertThat(redis.zscore(OLD, "a"))
                .isEqualTo(8e15 + (double) later.plusSeconds(60).toEpochMilli());
    }

    @Test
    void anEntryThatWasCopiedButNotSettledIsNotCopiedAgainOnceItHasEnded() {
        oldStart(later);
        mirror.open("a", Intent.READ).join();
        timer.stop("a");

        survivor.start();

        eventually(() -> assertThat(redis.exists(OLD)).isZero());
        assertThat(dueAt()).isEmpty();
    }

    @Test
    void theMarkerOfAStopThatWasNotSettledIsSweptAway() {
        oldStart(later);
        mirror.align("a", "").join();
        mirror.open("a", Intent.STOP).join();
        timer.stop("a");

        survivor.start();

        eventually(() -> assertThat(redis.exists(OLD)).isZero());
    }

    @Test
    void aStartKeepsItsMarkerWhicheverWayItRacesWithTheRemovalOfIt() {
        for (boolean removalFirst : new boolean[] {true, false}) {
            Sighting starter = mirror.open("a", Intent.START).join();
            Sighting remover = mirror.open("a", Intent.READ).join();
            Optional<TimerStatus> none = timer.status("a");
            timer.start("a");
            if (removalFirst) {
                mirror.close("a", remover, none).join();
            }
            mirror.close("a", starter, timer.status("a")).join();
            if (!removalFirst) {
                mirror.close("a", remover, none).join();
            }

            assertThat(redis.zrem(OLD, "a")).isOne();
            mirror.align("a", "").join();
            assertThat(dueAt()).isEmpty();
        }
    }

    private boolean copy(Sighting seen) {
        return store.apply("a", mirror.importOf("a", seen)).join();
    }
}
