package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.CrashedHost.IN_TWO_HOURS;
import static io.github.sessiontimer.compatibility.CrashedHost.LARGE;
import static io.github.sessiontimer.compatibility.CrashedHost.NOW;
import static io.github.sessiontimer.compatibility.CrashedHost.OLD_SET;
import static io.github.sessiontimer.compatibility.RemoteHost.WAIT_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.compatibility.Messages.Letter;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisTopology;
import io.github.sessiontimer.testing.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * A release leaves timers in every state and crashes, and this build takes over. The tests share that one crash, and run
 * in the order of the phases below.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class Upgrade {

    private static final int READING = 1;
    private static final int BEFORE_DELIVERY = 2;
    private static final int WHILE_SUSPENDED = 3;
    private static final int RESUMING = 4;
    private static final int DELIVERING = 5;
    private static final int AFTERWARDS = 6;

    private final Build from;
    private final Supplier<RedisTopology> servers;
    private final int shardsBefore;
    private final int shardsAfter;
    private final boolean hasLaterFeatures;
    private RedisTopology redis;
    private RemoteHost first;
    private RemoteHost second;
    private StoredTimers stored;
    private CrashedHost crashed;
    private String database;
    private Map<String, Instant> leaseEnds;
    private Set<String> leftOfBacklog;

    Upgrade(Build from, Supplier<RedisTopology> servers, int shardsBefore, int shardsAfter) {
        this.from = from;
        this.servers = servers;
        this.shardsBefore = shardsBefore;
        this.shardsAfter = shardsAfter;
        this.hasLaterFeatures = from != Build.FIRST_RELEASE;
    }

    /** What the other workers do while one crashes the host is a matter of timing, so it may have to crash again. */
    @BeforeAll
    void crashInTheMiddleOfABacklogAndUpgrade(@TempDir Path directory) throws Exception {
        Build.releaseJars();
        int tries = 0;
        do {
            close();
            database = "jdbc:h2:" + directory.resolve("try" + ++tries) + ";WRITE_DELAY=0";
            crash();
        } while (tries < 5 && !hasCrashedInTheMiddle());
        assertThat(hasCrashedInTheMiddle())
                .as("the crash left claims and a backlog")
                .isTrue();

        if (hasLaterFeatures) {
            commitWhileRedisIsAway();
        }
        crashed.serverOf(OLD_SET).admin().zrem(OLD_SET, "stopped-by-the-old-code");
        crashed.serverOf(OLD_SET)
                .admin()
                .zadd(OLD_SET, (double) Instant.now().toEpochMilli(), "started-by-the-old-code");

        Map<String, String> upgraded = properties(shardsAfter);
        upgraded.put("session-timer.previous-shards", Integer.toString(shardsBefore));
        upgraded.put("host.hears-parked-stage", "true");
        second = new RemoteHost(Build.THIS_BUILD, redis, upgraded);
        second.awaitStart();
    }

    /** Only the first release makes runs. */
    private boolean hasCrashedInTheMiddle() {
        return (from != Build.FIRST_RELEASE || !stored.inRuns(Backlog.TIMER).isEmpty())
                && !leaseEnds.isEmpty()
                && leftOfBacklog.size() > leaseEnds.size();
    }

    private void crash() {
        redis = servers.get();
        stored = new StoredTimers(redis);
        first = new RemoteHost(from, redis, properties(shardsBefore));
        first.awaitStart();
        crashed = new CrashedHost(first, stored, hasLaterFeatures);
        Wait.until(
                "Redis has read all that was sent before the crash",
                WAIT_LIMIT,
                () -> redis.primaries().stream()
                        .noneMatch(server -> server.admin().clientList().contains("name=" + from)));
        leaseEnds = stored.claimed(Backlog.TIMER);
        leftOfBacklog = new TreeSet<>(stored.times(Backlog.TIMER + ":due").keySet());
        leftOfBacklog.addAll(leaseEnds.keySet());
    }

    private void commitWhileRedisIsAway() {
        try (FaultProxy away = FaultProxy.to(redis.primaries().get(0))) {
            away.refuseConnections();
            try (RemoteHost cutOff = new RemoteHost(from, away.properties(), properties(shardsBefore))) {
                cutOff.startInTransaction("default", "waiting-row", false);
                assertThat(cutOff.outboxRows()).isEqualTo(2);
            }
        }
    }

    private Map<String, String> properties(int shards) {
        return new HashMap<>(Map.of(
                "spring.profiles.active",
                hasLaterFeatures ? "migrations," + LaterFeatures.PROFILE : "migrations",
                "spring.datasource.url",
                database,
                "session-timer.lease",
                "6s",
                "session-timer.shards",
                Integer.toString(shards),
                "session-timer.timers.ordered.ordered",
                Boolean.toString(shards == 1)));
    }

    @AfterAll
    void close() throws Exception {
        for (AutoCloseable started : new AutoCloseable[] {first, second, redis}) {
            if (started != null) {
                started.close();
            }
        }
    }

    @Test
    @Order(READING)
    void noKeyOfTheOldLayoutIsLeftAndTheMarksHaveMoved() {
        assertThat(stored.keys("meta")).hasSize(shardsAfter);
        assertThat(stored.keys("*").keySet())
                .allMatch(key -> key.endsWith("}:meta") || key.contains("}:of-" + shardsAfter + ":"));
        assertThat(stored.times("*:adopted:mark-ends")).containsKey("adopted adopted");
        assertThat(stored.times("*:expired:mark-ends").keySet()).anyMatch(name -> name.startsWith("expired expired "));
    }

    @Test
    @Order(READING)
    void groupsAndHistoriesAreThere() {
        assumeTrue(hasLaterFeatures);
        assertThat(second.countInGroup("sla", "tenant", State.PENDING)).isEqualTo(1);
        assertThat(second.countInGroup("sla", "tenant", State.PAUSED)).isEqualTo(2);
        assertThat(second.history("on-hold")).hasSize(2).isEqualTo(crashed.history);
    }

    @Test
    @Order(READING)
    void everyTimerHasTheSameStatus() {
        assertThat(crashed.statuses.values()).extracting(TimerStatus::state).contains(State.values());
        crashed.statuses.forEach((session, expected) -> {
            // Of the two times, the one that stands still.
            String moving = expected.state() == State.PAUSED ? "dueAt" : "remaining";
            assertThat(second.status(session.timer(), session.id()))
                    .as("%s", session)
                    .usingRecursiveComparison()
                    // The releases do not report the other three.
                    .ignoringFields(moving, "occurrence", "used", "deadlines")
                    .isEqualTo(expected);
        });
    }

    @Test
    @Order(BEFORE_DELIVERY)
    void theNumbersOfEndedTimersAreRemembered() {
        assertThat(second.start("remembered", "fired", NOW.sequence(4))).isEqualTo(StartResult.STALE);
        assertThat(second.start("remembered", "stopped", NOW.sequence(5))).isEqualTo(StartResult.STALE);
        assertThat(second.start("remembered", "stopped", IN_TWO_HOURS.sequence(6)))
                .isEqualTo(StartResult.STARTED);
    }

    @Test
    @Order(BEFORE_DELIVERY)
    void aRestartKeepsTheEndOfTheLifetime() {
        assertThat(second.start("limited", "limited", IN_TWO_HOURS.restart())).isEqualTo(StartResult.RESTARTED);
        assertThat(second.status("limited", "limited").dueAt())
                .isEqualTo(crashed.status("limited", "limited").dueAt());
    }

    @Test
    @Order(BEFORE_DELIVERY)
    void stopsReachWaitingAndFiringTimers() {
        assertThat(second.stop("default", "not-yet-due")).isEqualTo(StopResult.STOPPED);
        assertThat(second.stop("default", "firing-then-stopped")).isEqualTo(StopResult.FIRING);
    }

    @Test
    @Order(WHILE_SUSPENDED)
    void theRestOfTheBacklogIsDeliveredOnceAndWhatWasClaimedWaitsForItsLease() {
        Set<String> left = new TreeSet<>(leftOfBacklog);
        second.beginDelivery();
        second.await(
                "the backlog is drained",
                () -> second.heard(Backlog.TIMER).size() >= left.size()
                        && stored.times("*:backlog:schedule").isEmpty());
        assertThat(second.count(Backlog.TIMER)).isZero();

        List<Heard> heard = second.heard(Backlog.TIMER);
        assertThat(heard.stream().map(Heard::sessionId).sorted().toList()).isEqualTo(List.copyOf(left));
        for (Heard event : heard) {
            Instant leaseEnd = leaseEnds.get(event.sessionId());
            assertThat(event.dueAt()).as("%s", event).isEqualTo(crashed.backlogDeadlines.get(event.sessionId()));
            assertThat(event.attempt()).as("%s", event).isEqualTo(leaseEnd == null ? 1 : 2);
            assertThat(event.heardAt()).as("%s", event).isAfter(leaseEnd == null ? event.dueAt() : leaseEnd);
        }
        first.heard(Backlog.TIMER).forEach(event -> left.add(event.sessionId()));
        assertThat(List.copyOf(left)).as("heard by either host").isEqualTo(crashed.backlog.sessionIds());
    }

    @Test
    @Order(RESUMING)
    void suspensionsHoldUntilTheyAreEnded() {
        List<String> heard =
                second.heard().stream().map(Heard::timer).distinct().toList();

        second.onTimeout("flaky", "on-its-last-attempt", Mishap.THROW);
        second.beginDelivery();
        CrashedHost.SUSPENDED.forEach(second::resumeDelivery);

        assertThat(heard).contains(Backlog.TIMER).doesNotContainAnyElementsOf(CrashedHost.SUSPENDED);
    }

    @Test
    @Order(DELIVERING)
    void waitingTimersAreDeliveredWithTheirPayloads() {
        assertDeliveredOnce("default", "plain", 1, null);
        assertDeliveredOnce("default", CrashedHost.ODD_ID, 1, CrashedHost.ODD_PAYLOAD);
    }

    @Test
    @Order(DELIVERING)
    void firingTimersAreRepeatedWithTheSameEventId() {
        assertRepeated("default", "firing", null);
        assertRepeated("default", "firing-with-payload", "held");
    }

    @Test
    @Order(DELIVERING)
    void retriesGoOnAndCountTheEarlierFailure() {
        assertRepeated("flaky", "retrying", "again");

        second.awaitState("flaky", "on-its-last-attempt", State.DEAD, "timeout");
        assertThat(second.deadLetters("flaky")).extracting(Letter::attempts).containsExactly(2);
    }

    @Test
    @Order(DELIVERING)
    void aDeadLetterIsListedAndReplayed() {
        assertThat(second.deadLetters("fragile")).hasSize(1).isEqualTo(crashed.deadLetters);

        assertThat(second.replay("fragile", "dead")).isTrue();

        assertThat(second.awaitHandled("fragile", "dead"))
                .extracting(Heard::eventId, Heard::payload)
                .containsExactly(tuple(first.heard("fragile", "dead").get(0).eventId(), "kept"));
    }

    @Test
    @Order(DELIVERING)
    void stagesGoOnFromWhereTheyWere() {
        assertThat(assertDeliveredOnce("staged", "in-second-stage", 1, "second").stage())
                .isEqualTo("close");
        assertThat(second.awaitHandled("staged", "in-first-stage"))
                .extracting(Heard::stage)
                .containsExactly("warn", "close");
        assertThat(second.awaitHandled("staged", "firing-in-first-stage"))
                .extracting(Heard::stage, Heard::attempt, Heard::payload)
                .containsExactly(tuple("warn", 2, "both stages"), tuple("close", 1, "both stages"));
    }

    @Test
    @Order(DELIVERING)
    void aParkedStageReachesItsListener() {
        assertThat(assertDeliveredOnce("parked", "parked", 1, "waits").stage()).isEqualTo("close");
    }

    @Test
    @Order(DELIVERING)
    void orderedTimersKeepTheirOrderBehindTheOneThatHadTheTurn() {
        assumeTrue(shardsBefore == 1);
        assertRepeated("ordered", "has-the-turn", null);
        List.of("c", "a", "b").forEach(id -> assertDeliveredOnce("ordered", id, 1, "of " + id));
        assertThat(second.heard("ordered")).extracting(Heard::sessionId).containsExactly("has-the-turn", "c", "a", "b");
    }

    @Test
    @Order(DELIVERING)
    void aPausedTimerRunsForTheTimeThatItHadLeft() {
        Duration left = crashed.status("default", "paused").remaining();
        Instant beforeResume = Instant.now();

        assertThat(second.resume("default", "paused")).isTrue();

        Instant afterResume = Instant.now();
        assertThat(second.awaitHandled("default", "paused")).singleElement().satisfies(event -> {
            assertThat(event.payload()).isEqualTo("on hold");
            assertThat(event.dueAt().minus(left)).isBetween(beforeResume, afterResume);
        });
    }

    @Test
    @Order(DELIVERING)
    void aNumberedTimerFiresFromItsFirstStartUnlessALateStopEndsThatOne() {
        assertThat(assertDeliveredOnce("default", "numbered", 1, "first").sequence())
                .isEqualTo(-4);

        assertThat(second.stop("default", "late-stop", LARGE + 1)).isEqualTo(StopResult.STALE);

        assertThat(second.awaitHandled("default", "late-stop"))
                .extracting(Heard::sequence, Heard::payload)
                .containsExactly(tuple(LARGE + 2, "second"));
    }

    @Test
    @Order(DELIVERING)
    void ownStagesGoOnCountingFromTheStartLessThePause() {
        assumeTrue(hasLaterFeatures);
        second.resumeDelivery("sla");
        assertThat(second.resume("sla", "on-hold")).isTrue();

        second.awaitState("sla", "on-hold", State.PENDING, "breach");
        Instant start = second.heard("sla", "on-hold").get(0).dueAt().minusSeconds(3);
        assertThat(second.status("sla", "on-hold").dueAt()).isEqualTo(start.plus(Duration.ofHours(4)));
    }

    @Test
    @Order(DELIVERING)
    void aWaitingRowOfTheOutboxIsAppliedAndOneThatHadBeenIsNot() {
        assumeTrue(hasLaterFeatures);
        second.await("the outbox is empty", () -> second.outboxRows() == 0);
        assertThat(second.awaitHandled("default", "waiting-row")).hasSize(1);
        assertThat(second.status("default", "applied-and-stopped")).isNull();
    }

    @Test
    @Order(DELIVERING)
    void adoptionAndKeyExpiryGoOn() {
        assertDeliveredOnce("expired", "7", 1, null);
        assertThat(second.status("adopted", "stopped-by-the-old-code")).isNull();
        assertThat(second.awaitHandled("adopted", "started-by-the-old-code")).hasSize(1);
    }

    @Test
    @Order(AFTERWARDS)
    void nothingCameEarlyOrAfterItsEndAndEveryEventIdIsTheDocumentedOne() {
        second.shutDown();

        assertThat(second.heard())
                .extracting(Heard::sessionId)
                .doesNotContain("not-yet-due", "firing-then-stopped", "fired", "applied-and-stopped");
        Stream.concat(first.heard().stream(), second.heard().stream()).forEach(event -> {
            assertThat(event.eventId()).as("%s", event).isEqualTo(StoredTimers.eventIdOf(event));
            assertThat(event.heardAt()).as("%s", event).isAfterOrEqualTo(event.dueAt());
        });
    }

    private void assertRepeated(String timer, String sessionId, String payload) {
        Heard repeat = assertDeliveredOnce(timer, sessionId, 2, payload);
        assertThat(first.heard(timer, sessionId))
                .extracting(Heard::eventId, Heard::sequence)
                .containsExactly(tuple(repeat.eventId(), repeat.sequence()));
    }

    private Heard assertDeliveredOnce(String timer, String sessionId, int attempt, String payload) {
        List<Heard> heard = second.awaitHandled(timer, sessionId);
        assertThat(heard)
                .as("the deliveries of %s", sessionId)
                .extracting(Heard::dueAt, Heard::attempt, Heard::payload)
                .containsExactly(tuple(crashed.status(timer, sessionId).dueAt(), attempt, payload));
        return heard.get(0);
    }
}
