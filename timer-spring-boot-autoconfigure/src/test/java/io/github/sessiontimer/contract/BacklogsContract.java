package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of timeouts that have piled up. */
abstract class BacklogsContract extends Contract {

    @ParameterizedTest
    @CsvSource(textBlock = """
            fire,     just in time at 7m;late at 7m;own timeout at 7m
            drop,     just in time at 7m
            postpone, just in time at 7m;own timeout at 9m;late at 12m
            """)
    void aTimeoutThatIsLaterThanAllowedMeetsItsAction(String action, String expected) {
        instance("overdue.after=1m keep-fired=1h overdue.action=" + action);
        timers.start("own timeout", ofMinutes(2));
        clock.skip(ofMinutes(1).minus(TICK));
        timers.start("late");
        clock.skip(TICK);
        timers.start("just in time");
        clock.skip(ofMinutes(6));

        advance(ofMinutes(20));

        assertThat(timeline()).containsExactlyInAnyOrder(expected.split(";", -1));
        assertThat(timers.status("late").isPresent()).isEqualTo(!action.equals("drop"));
    }

    @Test
    void aTimerThatHadToWaitBehindAnOwedDeliveryIsNotDroppedForThat() {
        instance("overdue.action=drop", "overdue.after=1s", "retry.backoff=1m");
        handler = event ->
                failIf(event.attempt() == 1 && event.payload(String.class).equals("first"));
        timers.start("a", StartOptions.defaults().timeout(Duration.ZERO).payload("first"));
        advance(Duration.ofSeconds(1));
        timers.start("a", StartOptions.defaults().timeout(Duration.ZERO).payload("second"));

        advance(Duration.ofMinutes(2));

        assertThat(timeline()).containsExactly("a at 0s", "a at 1m", "a at 1m");
    }

    @Test
    void aPostponedStageGetsItsOwnTimeOnceMore() {
        instance(IDLE, "overdue.action=postpone");
        timers.timer("idle").start("a", ofMinutes(1));
        advance(ofMinutes(1));
        clock.skip(ofMinutes(9));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 1m", "a close at 12m");
    }

    @Test
    void aRetryOrAReplayIsNeverOverdue() {
        instance("overdue.action=drop retry.max-attempts=2");
        handler = event -> failIf(true);
        timers.start("a");
        advance(ofMinutes(5));
        clock.skip(ofMinutes(10));
        advance(ofMinutes(10));
        admin.replay("default", "a");
        runWhatIsDue();

        assertThat(timeline()).containsExactly("a at 5m", "a at 15m", "a at 25m");
    }

    @Test
    void twoInstancesTogetherKeepToMaxRate() {
        instance("max-rate=10");
        instance("max-rate=10");
        startAll(timers, sessions(30), defaults());

        advance(ofMinutes(6));

        // The first may be 20 ms ahead of the pace.
        assertThat(heard)
                .extracting(each -> each.at().minusMinutes(5).toMillis())
                .isEqualTo(LongStream.range(0, 30)
                        .map(n -> Math.max(0, n * 100 - 20))
                        .boxed()
                        .toList());
    }

    @Test
    void shardsShareMaxRate() {
        instance("max-rate=10 shards=4");
        startAll(timers, sessions(200), defaults());

        advance(ofMinutes(5).plusSeconds(2));

        assertThat(heard).hasSizeBetween(20, 24);
    }

    @Test
    void aBurstIsOneSecondsWorthWhateverTheShards() {
        instance("max-rate=10 shards=256");
        startAll(timers, sessions(1000), defaults());

        advance(ofMinutes(5));
        assertThat(heard).hasSizeBetween(1, 10);

        advance(ofSeconds(2));
        assertThat(heard).hasSizeBetween(21, 30);
    }

    @Test
    void aBacklogInOneOfManyShardsBeginsAtOnceAndGetsThatShardsWholeShare() {
        instance("max-rate=10 shards=16");
        Keys keys = new Keys(namespace, 16);
        startAll(
                timers,
                sessions(500).stream()
                        .filter(id -> keys.shardOf(id.getBytes(UTF_8)) == 3)
                        .toList(),
                defaults());

        advance(ofMinutes(5));
        assertThat(heard).isNotEmpty();

        advance(ofSeconds(16));
        assertThat(heard).hasSizeGreaterThanOrEqualTo(11);
    }

    @Test
    void droppedTimeoutsOnManyShardsDoNotWaitForTheRate() {
        instance("max-rate=1 shards=16 overdue.action=drop");
        startAll(timers, sessions(250), defaults());
        clock.skip(ofMinutes(10));

        runWhatIsDue();

        assertThat(timers.count()).isZero();
    }

    @Test
    void droppedTimeoutsUseUpNoneOfTheRate() {
        instance("max-rate=1 overdue.action=drop");
        startAll(timers, sessions(250), defaults());
        timers.start("fresh", ofMinutes(10));
        clock.skip(ofMinutes(10));

        runWhatIsDue();

        assertThat(timeline()).containsExactly("fresh at 10m");
        assertThat(timers.count()).isZero();
    }

    @Test
    void aSuspensionHoldsOneTimerOnEveryInstanceWhileStartsAndStopsGoOn() {
        instance("shards=3 timers.reply.timeout=1m");
        instance("shards=3 timers.reply.timeout=1m");
        admin.suspendDelivery("default");
        startAll(timers, sessions(10), defaults());
        timers.timer("reply").start("other");
        advance(ofMinutes(10));
        assertThat(timers.stop("s0")).isEqualTo(StopResult.STOPPED);
        assertThat(timeline()).containsExactly("other at 1m");

        heard.clear();
        admin.resumeDelivery("default");
        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::sessionId))
                .containsExactlyInAnyOrderElementsOf(sessions(10).subList(1, 10));
    }

    @Test
    void aDeliveryUnderWayIsAcknowledgedDuringASuspension() {
        instance();
        handler = event -> admin.suspendDelivery("default");
        timers.start("a");

        advance(ofMinutes(5));

        assertThat(heard).hasSize(1);
        assertThat(timers.status("a")).isEmpty();
    }

    /** Lua cannot pass more than about 8,000 values to one command. */
    @Test
    void twentyThousandAtOnceAreStartedStoppedAndDelivered() {
        instance("batch-size=100000");
        List<String> sessions = sessions(20_000);
        assertThat(startAll(timers, sessions, defaults())).containsOnly(StartResult.STARTED);
        assertThat(joinAll(sessions.stream()
                        .skip(10_000)
                        .map(id -> timers.async().stop(id).toCompletableFuture())
                        .toList()))
                .containsOnly(StopResult.STOPPED);

        advance(ofMinutes(5));

        assertThat(heard).hasSize(10_000);
        assertThat(Set.copyOf(each(SessionTimeoutEvent::sessionId))).isEqualTo(Set.copyOf(sessions(10_000)));
    }

    @Test
    void nineThousandWithRecordsAreDeliveredAndForgottenAtOnce() {
        instance("batch-size=100000");
        startAll(timers, sessions(9_000), defaults().sequence(1).payload("x"));

        advance(ofMinutes(15));

        assertThat(heard).hasSize(9_000);
        assertThat(Set.copyOf(each(SessionTimeoutEvent::sessionId))).hasSize(9_000);
        assertThat(timers.start("s8999", defaults().sequence(1))).isEqualTo(StartResult.STARTED);
    }
}
