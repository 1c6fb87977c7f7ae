package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.migration.Instance;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On a real clock, one instance stops timers while another pauses, moves and fires them, and both claim. */
@Tag("store")
class RescheduleRaceTest {

    private static final int SESSIONS = 600;
    private static final int ROUND = 20;

    private final String namespace = UUID.randomUUID().toString();
    private final Instance.Events events = new Instance.Events();
    private final Map<String, StopResult> stops = new ConcurrentHashMap<>();
    private final Random random = new Random(1);

    @Test
    void nothingRevivesAStoppedTimerAndEveryOtherFiresOnce() {
        try (Instance one = instance();
                Instance other = instance()) {
            SessionTimer stopper = one.timer("default");
            for (int from = 0; from < SESSIONS; from += ROUND) {
                race(
                        Contract.sessions(SESSIONS).subList(from, from + ROUND),
                        stopper.async(),
                        other.timer("default").async());
            }
            await().atMost(ofSeconds(60))
                    .until(() -> Contract.sessions(SESSIONS).stream()
                            .allMatch(id -> stopper.status(id).isEmpty()));
        }

        List<String> heard = events.sessions();
        assertThat(heard).doesNotHaveDuplicates();
        assertThat(stops).containsValue(StopResult.STOPPED);
        for (String id : Contract.sessions(SESSIONS)) {
            if (stops.get(id) != StopResult.FIRING) {
                assertThat(heard.contains(id))
                        .as("%s, %s", id, stops.get(id))
                        .isEqualTo(stops.get(id) != StopResult.STOPPED);
            }
        }
    }

    private void race(List<String> sessions, AsyncSessionTimer stopper, AsyncSessionTimer mover) {
        StartOptions options = defaults().timeout(ofMillis(30)).sequence(2);
        Contract.joinAll(sessions.stream()
                .map(id -> stopper.start(id, random.nextBoolean() ? options.hours("always") : options)
                        .toCompletableFuture())
                .toList());
        List<CompletableFuture<?>> calls = new ArrayList<>();
        for (String id : sessions) {
            List<Function<String, CompletionStage<?>>> moves = new ArrayList<>(List.of(
                    mover::pause,
                    mover::resume,
                    mover::fireNow,
                    session -> mover.reschedule(session, ofMillis(5)),
                    session -> mover.start(session, defaults().hours("always").sequence(1))));
            Collections.shuffle(moves, random);
            moves.add(mover::resume);
            int stopAt = random.nextInt(moves.size() + 2);
            for (int i = 0; i < moves.size(); i++) {
                CompletionStage<?> move = moves.get(i).apply(id);
                calls.add((i == stopAt
                                ? move.thenCompose(moved -> stopper.stop(id, 3))
                                        .thenAccept(result -> stops.put(id, result))
                                : move)
                        .toCompletableFuture());
            }
        }
        calls.forEach(CompletableFuture::join);
    }

    /** The lease is one that no stall of a busy machine outlasts, since a lost one may repeat a delivery. */
    private Instance instance() {
        return new Instance(
                RedisExtension.shared().uri(),
                events,
                "namespace=" + namespace,
                "lease=2m",
                "business-hours.always.zone=UTC",
                "business-hours.always.open=mon-sun 00:00-24:00");
    }
}
