package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.CrashedHost.IN_TWO_HOURS;
import static io.github.sessiontimer.compatibility.CrashedHost.LARGE;
import static io.github.sessiontimer.compatibility.CrashedHost.NOW;
import static io.github.sessiontimer.compatibility.RemoteHost.WAIT_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.compatibility.Messages.Letter;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * One build leaves timers in every state and crashes, and the other takes over. The tests share that one crash, and run
 * in the order of the phases below.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class Handover {

    private static final int UNTOUCHED = 0;
    private static final int READING = 1;
    private static final int BEFORE_DELIVERY = 2;
    private static final int WHILE_SUSPENDED = 3;
    private static final int RESUMING = 4;
    private static final int DELIVERING = 5;
    private static final int AFTERWARDS = 6;

    private final Build from;
    private final Build to;

    private RedisServer redis;
    private RemoteHost first;
    private RemoteHost second;
    private StoredTimers stored;
    private CrashedHost crashed;

    Handover(Build from, Build to) {
        this.from = from;
        this.to = to;
    }

    /** What the other workers do while one crashes the host is a matter of timing, so it may have to crash again. */
    @BeforeAll
    void crashInTheMiddleOfABacklog() throws Exception {
        crash();
        for (int tries = 1; tries < 5 && !hasCrashedInTheMiddle(); tries++) {
            close();
            crash();
        }
    }

    private boolean hasCrashedInTheMiddle() {
        Set<String> claimed = stored.claimed(Backlog.TIMER).keySet();
        return stored.hasRuns(Backlog.TIMER) == from.makesRuns()
                && !claimed.containsAll(stored.members(Backlog.TIMER, "due"));
    }

    private void crash() {
        Build.releaseJars();
        redis = RedisServer.start();
        stored = new StoredTimers(redis);
        first = new RemoteHost(from, redis, Map.of("session-timer.lease", "6s"));
        second = new RemoteHost(to, redis, Map.of("host.hears-parked-stage", "true"));
        first.awaitStart();
        second.awaitStart();
        // Its work in the background would turn the run into leases before the first test has seen it.
        second.freeze();
        crashed = new CrashedHost(first, stored);
        Wait.until(
                "Redis has read all that was sent before the crash",
                WAIT_LIMIT,
                () -> !redis.admin().clientList().contains("name=" + from));
    }

    @AfterAll
    void close() throws Exception {
        for (AutoCloseable started : new AutoCloseable[] {first, second, redis}) {
            if (started != null) {
                started.close();
            }
        }
    }

    /** Each call is undone, so that each is the first to meet the run, and the poller finds it untouched. */
    @Test
    @Order(UNTOUCHED)
    void callsTakeAClaimedTimerOfTheBacklogAsFiring() {
        assertThat(stored.hasRuns(Backlog.TIMER)).as("the crash left a run").isEqualTo(from.makesRuns());
        Set<String> claimed = stored.claimed(Backlog.TIMER).keySet();
        Set<String> candidates = from.makesRuns() ? stored.inRuns(Backlog.TIMER).keySet() : claimed;
        String id = Collections.max(candidates);
        Set<String> others = new HashSet<>(claimed);
        others.remove(id);
        List<String> waiting = stored.members(Backlog.TIMER, "due").stream()
                .filter(member -> !claimed.contains(member))
                .toList();
        Runnable undo = stored.snapshot();
        Consumer<Runnable> undoing = call -> {
            call.run();
            undo.run();
        };
        second.thaw();

        undoing.accept(() -> assertThat(second.count(Backlog.TIMER)).isEqualTo(waiting.size()));
        undoing.accept(() -> assertThat(second.status(Backlog.TIMER, id))
                .extracting(TimerStatus::state, TimerStatus::dueAt, TimerStatus::attempt)
                .containsExactly(State.FIRING, crashed.backlogDeadlines.get(id), 1));
        undoing.accept(() -> assertThat(second.pause(Backlog.TIMER, id)).isFalse());
        undoing.accept(() -> {
            assertThat(second.stop(Backlog.TIMER, id)).isEqualTo(StopResult.FIRING);
            assertThat(stored.claimed(Backlog.TIMER).keySet()).isEqualTo(others);
        });
        undoing.accept(() -> {
            assertThat(second.start(Backlog.TIMER, id, IN_TWO_HOURS)).isEqualTo(StartResult.STARTED);
            assertThat(stored.claimed(Backlog.TIMER).keySet()).isEqualTo(others);
        });
        undoing.accept(() -> {
            assertThat(second.stop(Backlog.TIMER, waiting.get(0))).isEqualTo(StopResult.STOPPED);
            assertThat(stored.claimed(Backlog.TIMER).keySet()).isEqualTo(claimed);
        });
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
                    .ignoringFields(moving)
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
        Map<String, Instant> leaseEnds = stored.claimed(Backlog.TIMER);
        Set<String> left = new TreeSet<>(stored.members(Backlog.TIMER, "due"));
        left.addAll(leaseEnds.keySet());

        second.beginDelivery();
        second.await("the backlog is drained", () -> stored.isDrained(Backlog.TIMER));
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
    @Order(AFTERWARDS)
    void nothingCameEarlyOrAfterItsEndAndEveryEventIdIsTheDocumentedOne() {
        second.shutDown();

        assertThat(second.heard())
                .extracting(Heard::sessionId)
                .doesNotContain("not-yet-due", "firing-then-stopped", "fired");
        Stream.concat(first.heard().stream(), second.heard().stream()).forEach(event -> {
            assertThat(event.eventId()).as("%s", event).isEqualTo(StoredTimers.eventIdOf(event));
            assertThat(event.heardAt()).as("%s", event).isAfterOrEqualTo(event.dueAt());
        });
        for (String timer : List.of(Backlog.TIMER, "fragile", "ordered", "staged", "parked")) {
            assertThat(stored.leftovers(timer)).as("left in Redis of %s", timer).isEmpty();
            assertThat(stored.hasRuns(timer)).isFalse();
        }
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
