package io.github.sessiontimer.compatibility;
// auto

import static io.github.sessiontimer.TimerStatus.State.DEAD;
import static io.github.sessiontimer.TimerStatus.State.FIRED;
import static io.github.sessiontimer.TimerStatus.State.PENDING;
import static io.github.sessiontimer.TimerStatus.State.RETRYING;
import static io.github.sessiontimer.compatibility.RemoteHost.WAIT_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.compatibility.Messages.Letter;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Has a host leave timers in every state and crash in the middle of a backlog, and keeps what it last knew. */
final class CrashedHost {

    static final StartOptions NOW = StartOptions.defaults().timeout(Duration.ZERO);
    static final StartOptions IN_TWO_HOURS = StartOptions.defaults().timeout(Duration.ofHours(2));

    static final String ODD_ID = " chat/ü:{世界} ";
    static final String ODD_PAYLOAD = "\0für\n世界 😀";
    /** Too large for a double, which is the only number that Lua has. */
    static final long LARGE = Long.MAX_VALUE - 10;

    /** The timers whose delivery is left suspended, so that the host does not handle what is due. */
    static final List<String> SUSPENDED = List.of("default", "flaky", "staged", "expired");

    static final String OLD_SET = "old_timeouts";

    record Session(String timer, String id) {}

    final Backlog backlog = new Backlog(0, 8_000);
    final Map<String, Instant> backlogDeadlines;
    final Map<Session, TimerStatus> statuses = new LinkedHashMap<>();
    final List<Letter> deadLetters;
    final List<String> history;

    private final RemoteHost host;
    private final StoredTimers stored;
    private final List<Session> sessions = new ArrayList<>();

    CrashedHost(RemoteHost host, StoredTimers stored, boolean hasLaterFeatures) {
        this.host = host;
        this.stored = stored;
        host.suspendDelivery(Backlog.TIMER);
        host.start(backlog);
        backlogDeadlines = stored.times(Backlog.TIMER + ":due");
        host.beginDelivery();
        leaveFiring();
        leaveEnded();
        leaveBetweenDeliveries();
        leavePending();
        leaveMigrating();
        if (hasLaterFeatures) {
            leaveWithLaterFeatures();
        }
        history = hasLaterFeatures ? host.history("on-hold") : List.of();
        sessions.forEach(session -> statuses.put(session, host.status(session.timer(), session.id())));
        deadLetters = host.deadLetters("fragile");

        host.onTimeout(Backlog.TIMER, Backlog.sessionId(4_000), Mishap.CRASH);
        host.resumeDeliveryWithoutWaiting(Backlog.TIMER);
        host.awaitExit();
    }

    TimerStatus status(String timer, String sessionId) {
        return statuses.get(new Session(timer, sessionId));
    }

    private void leaveFiring() {
        startAndHang("default", "firing", NOW);
        startAndHang("default", "firing-with-payload", NOW.payload("held").sequence(1));
        startAndHang("default", "firing-then-stopped", NOW);
        startAndHang("staged", "firing-in-first-stage", NOW.payload("both stages"));
        startAndHang("ordered", "has-the-turn", NOW);
        if (stored.keys("meta").size() == 1) {
            List.of("c", "a", "b").forEach(id -> start("ordered", id, NOW.payload("of " + id)));
        }
    }

    private void leaveEnded() {
        start("remembered", "fired", NOW.sequence(4));
        host.awaitState("remembered", "fired", FIRED, "timeout");
        host.stop("remembered", "stopped", 5);

        host.onTimeout("fragile", "dead", Mishap.THROW);
        start("fragile", "dead", NOW.payload("kept"));
        host.awaitState("fragile", "dead", DEAD, "timeout");
    }

    private void leaveBetweenDeliveries() {
        start("parked", "parked", NOW.payload("waits"));
        Wait.until(
                "the stage is parked",
                WAIT_LIMIT,
                () -> stored.times("parked:queue").keySet().stream().anyMatch(member -> member.startsWith("close ")));

        start("staged", "in-second-stage", NOW.payload("second"));
        host.awaitState("staged", "in-second-stage", PENDING, "close");
        host.suspendDelivery("staged");

        for (String id : List.of("retrying", "on-its-last-attempt")) {
            host.onTimeout("flaky", id, Mishap.THROW);
            start("flaky", id, NOW.payload("again"));
            host.awaitState("flaky", id, RETRYING, "timeout");
        }
        host.suspendDelivery("flaky");
    }

    private void leavePending() {
        host.suspendDelivery("default");
        start("default", "plain", NOW);
        start("default", "not-yet-due", IN_TWO_HOURS);
        start("default", ODD_ID, NOW.payload(ODD_PAYLOAD));
        start("staged", "in-first-stage", NOW);
        start("limited", "limited", IN_TWO_HOURS);

        start("default", "paused", NOW.timeout(Duration.ofSeconds(1)).payload("on hold"));
        assertThat(host.pause("default", "paused")).isTrue();

        start("default", "numbered", NOW.sequence(-4).payload("first"));
        assertThat(host.start("default", "numbered", IN_TWO_HOURS.sequence(6).payload("second")))
                .isEqualTo(StartResult.ALREADY_RUNNING);
        start("default", "late-stop", IN_TWO_HOURS.sequence(LARGE).payload("first"));
        assertThat(host.start("default", "late-stop", NOW.sequence(LARGE + 2).payload("second")))
                .isEqualTo(StartResult.ALREADY_RUNNING);
    }

    /** Returns the primary that has this key. */
    RedisServer serverOf(String key) {
        return stored.redis() instanceof RedisCluster cluster
                ? cluster.ownerOf(RedisCluster.slotOf(key))
                : stored.redis().primaries().get(0);
    }

    private void leaveMigrating() {
        for (String id : List.of("adopted", "stopped-by-the-old-code")) {
            serverOf(OLD_SET)
                    .admin()
                    .zadd(OLD_SET, (double) Instant.now().plusSeconds(3600).toEpochMilli(), id);
            host.awaitState("adopted", id, PENDING, "timeout");
        }
        sessions.add(new Session("adopted", "adopted"));

        host.suspendDelivery("expired");
        host.await("an expiry is stored", () -> {
            if (host.status("expired", "7") != null) {
                return true;
            }
            // Until the host has subscribed, it misses them.
            if (serverOf("order:7").admin().exists("order:7") == 0 && host.status("expired", "7") == null) {
                serverOf("order:7").admin().psetex("order:7", 500, "");
            }
            return false;
        });
        serverOf("order:7").admin().del("order:7");
        sessions.add(new Session("expired", "7"));
    }

    private void leaveWithLaterFeatures() {
        host.suspendDelivery("sla");
        StartOptions ofTenant = StartOptions.defaults().group("tenant");
        start("sla", "in-hours", ofTenant.hours("office"));
        start("sla", "paused-in-hours", ofTenant.hours("office"));
        start(
                "sla",
                "on-hold",
                ofTenant.stage("warn", Duration.ofSeconds(3))
                        .skipStage("escalate")
                        .sequence(3));
        assertThat(List.of("paused-in-hours", "on-hold")).allMatch(id -> host.pause("sla", id));

        host.startInTransaction("default", "applied-and-stopped", true);
        host.awaitState("default", "applied-and-stopped", PENDING, "timeout");
        host.stop("default", "applied-and-stopped");
    }

    private void startAndHang(String timer, String sessionId, StartOptions options) {
        host.onTimeout(timer, sessionId, Mishap.HANG);
        start(timer, sessionId, options);
        Wait.until(
                sessionId + " is heard",
                WAIT_LIMIT,
                () -> !host.heard(timer, sessionId).isEmpty());
    }

    private void start(String timer, String sessionId, StartOptions options) {
        assertThat(host.start(timer, sessionId, options)).isEqualTo(StartResult.STARTED);
        sessions.add(new Session(timer, sessionId));
    }
}
