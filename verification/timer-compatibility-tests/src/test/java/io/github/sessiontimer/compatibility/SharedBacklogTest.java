package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.RemoteHost.WAIT_LIMIT;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.compatibility.Messages.Stopped;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Both builds drain one backlog while both stop its timers, as during a rolling deploy. */
class SharedBacklogTest {

    private static final int TIMERS_PER_ROUND = 12_000;
    private static final int MIN_ROUNDS = 3;
    private static final int MAX_ROUNDS = 20;

    /** Far apart, so that the stops of one round do not reach into the next. */
    private static final int NUMBERS_PER_ROUND = 20_000;

    private static final String RUN = "a run";

    private final List<String> started = new ArrayList<>();
    private final List<Stopped> stops = new ArrayList<>();

    /** The races that prove something. Rounds go on until each has happened. */
    private final Set<String> notYetSeen = new TreeSet<>();

    @Test
    void nothingIsLostRepeatedOrDeliveredAfterStopped() {
        for (Build build : Build.values()) {
            notYetSeen.addAll(List.of(stopThrough(build, StopResult.STOPPED), stopThrough(build, StopResult.FIRING)));
        }
        if (Build.RELEASE.makesRuns()) {
            notYetSeen.add(RUN);
        }
        // No lease runs out, so there is no excuse for a repeat.
        Map<String, String> properties = Map.of("session-timer.lease", "10m");
        try (RedisServer redis = RedisServer.start();
                RemoteHost release = new RemoteHost(Build.RELEASE, redis, properties);
                RemoteHost current = new RemoteHost(Build.THIS_BUILD, redis, properties)) {
            StoredTimers stored = new StoredTimers(redis);
            for (RemoteHost host : List.of(release, current)) {
                host.awaitStart();
                host.beginDelivery();
            }
            for (int round = 0; round < MIN_ROUNDS || (round < MAX_ROUNDS && !notYetSeen.isEmpty()); round++) {
                drain(round, release, current, stored);
            }
            release.shutDown();
            current.shutDown();

            assertEachTimerEndedAsItsStopSaid(Stream.concat(release.heard().stream(), current.heard().stream())
                    .toList());
            assertThat(stored.leftovers(Backlog.TIMER)).isEmpty();
            assertThat(stored.hasRuns(Backlog.TIMER)).isFalse();
            assertThat(notYetSeen)
                    .as("what did not happen in %d rounds", MAX_ROUNDS)
                    .isEmpty();
            System.out.printf(
                    "Of %d timers, the release delivered %d and this build %d. Stops: %s%n",
                    started.size(),
                    release.heard().size(),
                    current.heard().size(),
                    stops.stream().collect(groupingBy(Stopped::result, counting())));
        }
    }

    private void drain(int round, RemoteHost release, RemoteHost current, StoredTimers stored) {
        int from = round * NUMBERS_PER_ROUND;
        Backlog backlog = new Backlog(from, from + TIMERS_PER_ROUND);
        (round % 2 == 0 ? release : current).suspendDelivery(Backlog.TIMER);
        release.start(new Backlog(from, from + TIMERS_PER_ROUND / 2));
        current.start(new Backlog(from + TIMERS_PER_ROUND / 2, backlog.to()));
        started.addAll(backlog.sessionIds());
        release.beginStopping(0);
        current.beginStopping(1);

        (round % 2 == 0 ? current : release).resumeDelivery(Backlog.TIMER);
        Instant limit = Instant.now().plus(WAIT_LIMIT);
        // Without a pause, since a run may last less than a millisecond.
        while (!stored.isDrained(Backlog.TIMER)) {
            assertThat(Instant.now()).as("the backlog drains in time").isBefore(limit);
            if (stored.hasRuns(Backlog.TIMER)) {
                notYetSeen.remove(RUN);
            }
        }

        keep(Build.RELEASE, release.endStopping());
        keep(Build.THIS_BUILD, current.endStopping());
    }

    private void keep(Build build, List<Stopped> results) {
        stops.addAll(results);
        results.forEach(stop -> notYetSeen.remove(stopThrough(build, stop.result())));
    }

    private void assertEachTimerEndedAsItsStopSaid(List<Heard> heard) {
        Map<String, Long> deliveries = heard.stream().collect(groupingBy(Heard::sessionId, counting()));
        Map<String, StopResult> results = stops.stream().collect(toMap(Stopped::sessionId, Stopped::result));
        List<String> faults = new ArrayList<>();
        for (String id : started) {
            long times = deliveries.getOrDefault(id, 0L);
            boolean right = switch (results.getOrDefault(id, StopResult.NOT_FOUND)) {
                case NOT_FOUND -> times == 1;
                case FIRING -> times <= 1;
                case STOPPED -> times == 0;
                case STALE -> false;
            };
            if (!right) {
                faults.add(id + " was delivered " + times + " times, and its stop answered " + results.get(id));
            }
        }
        assertThat(faults).isEmpty();
        assertThat(heard).filteredOn(event -> event.attempt() != 1).isEmpty();
    }

    private static String stopThrough(Build build, StopResult result) {
        return "a stop through " + build + " that answers " + result;
    }
}
