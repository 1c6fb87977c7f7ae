package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.Waits.eventually;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.adoption.AdoptingStore;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.Range;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.ZAddArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The old side is played by bare commands on its sorted set. */
@ExtendWith(OutputCaptureExtension.class)
@Tag("store")
class AdoptionTest {

    private static final String OLD = "chat_timeouts";
    private static final RedisServer server = RedisServer.start();

    private final RedisCommands<String, String> redis = server.admin();
    private final Instant later = Instant.now().truncatedTo(SECONDS).plusSeconds(3600);
    private final Events events = new Events();

    private Instance instance;
    private SessionTimer timer;

    @AfterEach
    void cleanUp() {
        if (instance != null) {
            instance.close();
        }
        redis.flushall();
    }

    @AfterAll
    static void stopRedis() {
        server.close();
    }

    private void start(String... settings) {
        instance = new Instance(
                server,
                events,
                Stream.concat(Stream.of("adopt-from=" + OLD), Stream.of(settings))
                        .map(setting -> "timers.idle." + setting)
                        .toArray(String[]::new));
        timer = instance.timer("idle");
    }

    /** Leaves all to the calls and deliveries themselves, as if the scanner had not reached them yet. */
    private void startWithoutScanner(String... settings) {
        start(settings);
        instance.bean(AdoptingStore.class).stopScanning();
    }

    private boolean oldStart(String member, Instant deadline) {
        return redis.zadd(OLD, ZAddArgs.Builder.nx(), (double) deadline.toEpochMilli(), member) == 1;
    }

    private boolean oldStop(String member) {
        return redis.zrem(OLD, member) == 1;
    }

    private Instant dueAt(String sessionId) {
        return timer.status(sessionId).map(TimerStatus::dueAt).orElse(null);
    }

    private void awaitNothingLeft() {
        eventually(() -> assertThat(redis.exists(OLD)).isZero());
    }

    @Test
    void entriesKeepTheirDeadlinesInEveryUnitAndSpelling() {
        redis.zadd(OLD, later.toEpochMilli() + 7.0, "millis");
        redis.zadd(OLD, (double) later.getEpochSecond(), "seconds");
        redis.zadd(OLD, later.getEpochSecond() + 0.123, "fraction");
        redis.zadd(OLD, (double) later.toEpochMilli(), "\"say \\\"hi\\\"\"");
        redis.zadd(OLD, (double) later.toEpochMilli(), "\"caf\\u00e9\"");
        start();

        eventually(() -> assertThat(timer.count()).isEqualTo(5));
        assertThat(dueAt("millis")).isEqualTo(later.plusMillis(7));
        assertThat(dueAt("seconds")).isEqualTo(later);
        assertThat(dueAt("fraction")).isEqualTo(later.plusMillis(123));
        assertThat(dueAt("say \"hi\"")).isEqualTo(later);
        assertThat(dueAt("café")).isEqualTo(later);
        assertThat(redis.zcount(OLD, Range.create(0, 1e15)))
                .as("what an old poller could ever take")
                .isZero();

        assertThat(oldStop("\"caf\\u00e9\"")).isTrue();
        assertThat(timer.status("café")).isEmpty();
    }

    @Test
    void aDeadlineThatHasPassedIsKeptSoTheOverduePolicyApplies() {
        Instant late = later.minusSeconds(3610);
        oldStart("late", late);
        oldStart("stale", late.minusSeconds(86_400));
        oldStart("far", later);
        start("overdue.after=1h", "overdue.action=drop", "max-lifetime=1m");

        eventually(() -> assertThat(redis.zrange(OLD, 0, -1)).containsExactly("", "far"));
        assertThat(events.timeouts).map(SessionTimeoutEvent::dueAt).containsExactly(late);
        assertThat(dueAt("far")).isEqualTo(later);
    }

    @Test
    void whatCannotBeReadIsLeftAndReportedOnceAndBlocksNothing(CapturedOutput log) {
        IntStream.range(0, 600).forEach(i -> redis.zadd(OLD, (double) i, "counter-" + i));
        redis.zadd(OLD, 1.8e18, "nanos");
        redis.zadd(OLD, (double) later.toEpochMilli(), "twin");
        redis.zadd(OLD, (double) later.toEpochMilli(), "\"twin\"");
        redis.zadd(OLD, (double) later.toEpochMilli(), "\"a\"b\"");
        redis.zadd(OLD, (double) later.toEpochMilli(), "x".repeat(513));
        redis.eval(
                "return redis.call('ZADD', KEYS[1], ARGV[1], '\\172\\237\\0\\5t\\0\\1a')",
                ScriptOutputType.INTEGER,
                new String[] {OLD},
                Long.toString(later.toEpochMilli()));
        var unreadable = redis.zrangeWithScores(OLD, 0, -1);
        start();

        for (String id : List.of("first", "second", "third")) {
            oldStart(id, Instant.now());
            eventually(() -> assertThat(events.sessions()).contains(id));
        }

        eventually(() -> assertThat(redis.zrangeWithScores(OLD, 0, -1)).isEqualTo(unreadable));
        assertThat(events.sessions()).containsExactly("first", "second", "third");
        assertThat(log.getAll())
                .containsOnlyOnce("'counter-0' (score 0) in 'chat_timeouts' and will not fire it, as its score")
                .containsOnlyOnce("No more entries are logged")
                .containsOnlyOnce("its member is Java-serialized")
                .contains("'\\xac\\xed\\x00\\x05t\\x00\\x01a'")
                .containsOnlyOnce("is no JSON string")
                .containsOnlyOnce("its member is no session id")
                .containsOnlyOnce("'twin'")
                .contains("both plain and JSON-quoted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "\"a\""})
    void eachSideSeesAndStopsWhatTheOtherHasStarted(String member) {
        startWithoutScanner();

        oldStart(member, later);
        assertThat(timer.start("a")).isEqualTo(StartResult.ALREADY_RUNNING);
        assertThat(dueAt("a")).isEqualTo(later);
        assertThat(timer.stop("a")).isEqualTo(StopResult.STOPPED);
        assertThat(redis.exists(OLD)).isZero();

        oldStart(member, later);
        assertThat(timer.stop("a")).isEqualTo(StopResult.STOPPED);
        assertThat(redis.exists(OLD)).isZero();

        assertThat(timer.start("a")).isEqualTo(StartResult.STARTED);
        assertThat(oldStart(member, later)).isFalse();
        assertThat(oldStop(member)).isTrue();
        assertThat(timer.start("a")).isEqualTo(StartResult.STARTED);
        assertThat(oldStop(member)).isTrue();
        assertThat(timer.stop("a")).isEqualTo(StopResult.NOT_FOUND);
        assertThat(redis.exists(OLD)).isZero();
    }

    @Test
    void anOldStopWinsUpToTheDeliveryAndAnOldRestartMovesIt() {
        startWithoutScanner();
        SessionTimerAdmin admin = instance.bean(SessionTimerAdmin.class);
        admin.suspendDelivery("idle");
        List.of("stopped", "again", "overwritten", "idle").forEach(id -> timer.start(id, Duration.ZERO));

        oldStop("stopped");
        oldStop("again");
        oldStart("again", later);
        redis.zadd(OLD, (double) later.toEpochMilli(), "overwritten");
        admin.resumeDelivery("idle");

        eventually(() -> {
            assertThat(events.sessions()).contains("idle");
            assertThat(redis.zrange(OLD, 0, -1)).containsExactlyInAnyOrder("", "again", "overwritten");
        });
        assertThat(events.sessions()).containsExactly("idle");
        assertThat(dueAt("again")).isEqualTo(later);
        assertThat(dueAt("overwritten")).isEqualTo(later);
    }

    @Test
    void anOldStopDuringAHandlerEndsItsRetriesAndLaterStages() {
        List<Boolean> current = new CopyOnWriteArrayList<>();
        events.handler = event -> {
            if (event.sessionId().equals("asks")) {
                current.add(event.isCurrent());
                oldStop("asks");
                current.add(event.isCurrent());
            } else if (!event.sessionId().equals("idle")) {
                oldStop(event.sessionId());
            }
            if (event.sessionId().equals("fails")) {
                throw new IllegalStateException("down");
            }
        };
        startWithoutScanner(
                "stages[0].name=warn",
                "stages[0].after=0",
                "stages[1].name=close",
                "stages[1].after=0",
                "retry.backoff=1ms");

        List.of("asks", "fails", "warned", "idle").forEach(timer::start);

        awaitNothingLeft();
        // The second isCurrent removes the last marker before it returns.
        eventually(() -> assertThat(current).containsExactly(true, false));
        assertThat(events.timeouts.stream().map(event -> event.sessionId() + " " + event.stage()))
                .containsExactlyInAnyOrder("asks warn", "fails warn", "warned warn", "idle warn", "idle close");
    }

    @Test
    void aDeadLetterMakesWayForAnOldStartAndHasItsMarkerBackWhenReplayed() {
        List<Boolean> marked = new CopyOnWriteArrayList<>();
        events.handler = event -> {
            throw new IllegalStateException("down");
        };
        start("retry.max-attempts=1");
        timer.start("a", Duration.ZERO);
        awaitNothingLeft();

        SessionTimerAdmin admin = instance.bean(SessionTimerAdmin.class);
        admin.suspendDelivery("idle");
        assertThat(admin.replay("idle", "a")).isTrue();
        events.handler = event -> marked.add(!oldStart("a", later));
        admin.resumeDelivery("idle");

        awaitNothingLeft();
        assertThat(marked).containsExactly(true);
    }

    @Test
    void sequencesAndChangesOfSeveralTimersWorkAsEver() {
        startWithoutScanner();
        SessionTimerService timers = instance.bean(SessionTimerService.class);

        timer.stop("a", 5);
        assertThat(timer.start("a", StartOptions.defaults().sequence(4))).isEqualTo(StartResult.STALE);
        assertThat(redis.exists(OLD)).isZero();
        timer.start("a", StartOptions.defaults().sequence(7));
        assertThat(timer.stop("a", 6)).isEqualTo(StopResult.STALE);
        assertThat(oldStart("a", later)).isFalse();

        timers.change("a").stop("idle").start("default").apply();
        assertThat(redis.exists(OLD)).isZero();
        assertThat(timers.stopAll("a"))
                .containsEntry("default", StopResult.STOPPED)
                .containsEntry("idle", StopResult.NOT_FOUND);
    }

    @Test
    void oneSessionsAsyncCallsApplyInTheOrderInWhichTheyWereMade() {
        start();
        List<CompletableFuture<?>> calls = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            calls.add(timer.async().start("a").toCompletableFuture());
            calls.add(timer.async().stop("a").toCompletableFuture());
            expected.addAll(List.of(StartResult.STARTED, StopResult.STOPPED));
        }
        assertThat(calls.stream().<Object>map(CompletableFuture::join)).isEqualTo(expected);
    }

    @Test
    void finishingTheMigrationRevivesNothingThatAnOldInstanceStopped() {
        IntStream.range(0, 1000).forEach(i -> oldStart("s" + i, later));
        start();
        eventually(() -> assertThat(timer.count()).isEqualTo(1000));
        IntStream.range(0, 400).forEach(i -> oldStop("s" + i));
        eventually(() -> assertThat(timer.count()).isEqualTo(600));

        try (Instance finished = new Instance(server, events, "timers.idle.timeout=1h", "timers.idle.deliver=false")) {
            finished.timer("idle").start("unmarked", Duration.ZERO);
            eventually(() -> assertThat(events.timeouts)
                    .as("a timer that never had a marker has not been stopped")
                    .map(SessionTimeoutEvent::sessionId)
                    .containsExactly("unmarked"));
            assertThat(finished.timer("idle").status("s0")).isEmpty();
            assertThat(finished.timer("idle").status("s400")).isPresent();
        }
    }

    @Test
    void deletingTheOldSetTooEarlyStopsNothing() {
        start();
        timer.start("a");

        redis.del(OLD);

        assertThat(timer.status("a")).isPresent();
        assertThat(oldStop("a")).as("the marker is back").isTrue();
        assertThat(timer.status("a")).isEmpty();
    }

    @Test
    void anOldStopForTheEmptyIdHidesNoOtherStop() {
        startWithoutScanner();
        timer.start("a");

        oldStop("");
        oldStop("a");

        assertThat(timer.status("a")).isEmpty();
    }

    @Test
    void anInstanceThatDoesNotClaimTheTimerLeavesTheEntriesToTheOldPoller() {
        oldStart("a", later);
        start("deliver=false");

        Awaitility.await()
                .during(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(1))
                .failFast(() -> timer.count() > 0)
                .until(() -> redis.zscore(OLD, "a") == (double) later.toEpochMilli());
    }

    @Test
    void aFullRedisRefusesStartsButStopsWhatIsStillInTheOldSet() {
        startWithoutScanner();
        timer.start("warm-up");
        oldStart("a", later);

        redis.configSet("maxmemory", "1");
        try {
            assertThatException().isThrownBy(() -> timer.start("b"));
            assertThat(timer.stop("a")).isEqualTo(StopResult.STOPPED);
        } finally {
            redis.configSet("maxmemory", "0");
        }
        assertThat(redis.zscore(OLD, "a")).isNull();
        assertThat(timer.status("a")).isEmpty();
    }

    @Test
    void aKeyThatIsNoSortedSetFailsStartUp() {
        redis.set(OLD, "text");
        assertThatException()
                .isThrownBy(this::start)
                .havingRootCause()
                .withMessageContainingAll("cannot adopt from the key 'chat_timeouts'", "WRONGTYPE", "a sorted set");
    }

    @Test
    void anAdoptedTimerCanBeRescheduledInBusinessHoursAndItsMarkerFollows() {
        instance = new Instance(
                server,
                events,
                "timers.idle.adopt-from=" + OLD,
                "timers.idle.hours=always",
                "business-hours.always.zone=UTC",
                "business-hours.always.open=mon-sun 00:00-24:00");
        timer = instance.timer("idle");
        redis.zadd(OLD, (double) later.toEpochMilli(), "a");

        assertThat(timer.pause("a")).isTrue();
        assertThat(timer.async().resume("a").toCompletableFuture().join()).isTrue();
        assertThat(timer.reschedule("a", StartOptions.defaults().deadline(later.plusSeconds(60))))
                .isTrue();
        assertThat(redis.zscore(OLD, "a"))
                .isEqualTo(8e15 + later.plusSeconds(60).toEpochMilli());

        redis.zrem(OLD, "a");
        assertThat(timer.reschedule("a", Duration.ZERO))
                .as("after an old instance's stop")
                .isFalse();
        assertThat(timer.fireNow("a")).isFalse();
    }
}
