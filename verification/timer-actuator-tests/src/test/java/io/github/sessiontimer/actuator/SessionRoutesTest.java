package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.actuator.Host.Answer;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the endpoint shows of single sessions and does to them, on a host that has granted write access. */
class SessionRoutesTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        host = new Host(Host.builder(redis.properties())
                .properties(Host.documented("access"))
                .properties(
                        "session-timer.shards=4",
                        "session-timer.keep-history=1h",
                        "session-timer.namespace=sessions")
                .run());
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void oneTimerIsPausedResumedAndStopped() throws Exception {
        host.timer("idle").start("a/1");
        host.timer("unheard").start("a/1");

        assertThat(change("resume", "a/1").at("error")).isEqualTo("The timer 'idle' of this session is not paused.");
        assertThat(change("pause", "a/1").status()).isEqualTo(204);
        assertThat(stateOf("idle", "a/1")).contains(TimerStatus.State.PAUSED);
        assertThat(change("pause", "a/1").status()).isEqualTo(404);
        assertThat(change("resume", "a/1").status()).isEqualTo(204);
        assertThat(stateOf("idle", "a/1")).contains(TimerStatus.State.PENDING);
        assertThat(change("stop", "a/1").status()).isEqualTo(204);
        assertThat(change("stop", "a/1").status()).isEqualTo(404);

        assertThat(stateOf("idle", "a/1")).isEmpty();
        assertThat(stateOf("unheard", "a/1")).contains(TimerStatus.State.PENDING);
    }

    @Test
    void allTimersOfOneSessionAreStopped() throws Exception {
        host.timer("idle").start("b");
        host.timer("unheard").start("b");
        host.timer("idle").start("other");

        Answer answer = host.post("sessiontimers", Map.of("action", "stop-session", "sessionId", "b"));

        assertThat(answer.at("changed")).isEqualTo(2);
        assertThat(host.get("sessiontimers/session?id=b").at("timers")).isEqualTo(Map.of());
        assertThat(stateOf("idle", "other")).isPresent();
    }

    @Test
    void aSessionHasItsDeadLettersWithTheirErrorsAndNoPayload() throws Exception {
        host.timer("numbers").start("c", StartOptions.defaults().payload("secret"));
        awaitDeath("numbers", "c");

        Answer session = host.get("sessiontimers/session?id=c");

        assertThat(session.at("deadLetters.numbers[0].error")).asString().contains("cannot be read");
        assertThat(session.body()).doesNotContain("secret");
    }

    @Test
    void aSessionIsErased() throws Exception {
        host.timer("idle").start("forget-me");
        host.timer("numbers").start("forget-me", StartOptions.defaults().payload("secret"));
        awaitDeath("numbers", "forget-me");
        Map<String, String> erase = Map.of("action", "erase", "sessionId", "forget-me");
        String history = "sessiontimers/history?id=forget-me";
        assertThat(host.get(history).at("history[?(@.timer == 'idle')].action")).isEqualTo(List.of("started"));

        assertThat(host.post("sessiontimers", erase).status()).isEqualTo(204);

        assertThat(host.get("sessiontimers/session?id=forget-me").at("['timers','deadLetters']"))
                .isEqualTo(Map.of("timers", Map.of(), "deadLetters", Map.of()));
        assertThat(host.get(history).at("history")).isEqualTo(List.of());
        assertThat(host.post("sessiontimers", erase).status()).isEqualTo(404);
    }

    @Test
    void aBulkActionEndsWithTheDeadLetterWhoseTimeItIsGiven() throws Exception {
        for (String id : List.of("first", "second", "third")) {
            host.timer("flaky").start(id, Duration.ZERO);
            awaitDeath("flaky", id);
        }
        String list = "sessiontimers/flaky/timers?state=dead";
        String letters = "sessiontimers/flaky/dead-letters";
        String secondDied = (String) host.get(list).at("entries[1].since");

        assertThat(host.post(letters, Map.of("action", "discard-all", "diedBy", ""))
                        .at("error"))
                .asString()
                .startsWith("diedBy is ''");
        assertThat(host.post(letters, Map.of("action", "discard-all", "diedBy", secondDied))
                        .at("changed"))
                .isEqualTo(2);
        assertThat(host.get(list).at("entries[*].sessionId")).isEqualTo(List.of("third"));
    }

    @Test
    void theTimeIsThatOfTheDeadlines() throws Exception {
        Instant before = time();
        host.timer("unheard").start("d");

        assertThat(host.timer("unheard").status("d").orElseThrow().dueAt().minus(Duration.ofHours(1)))
                .isBetween(before, time().plusMillis(1));
    }

    @Test
    void theLongestPausedComeFirstOverManyPages() throws Exception {
        List<String> ids = IntStream.range(1000, 2100).mapToObj(i -> "p " + i).toList();
        Duration left = Duration.ofDays(30);
        for (String id : ids) {
            left = left.minusMinutes(1);
            host.timer("default").start(id, left);
            host.timer("default").pause(id);
        }

        String list = "sessiontimers/default/timers?state=paused&order=longest&limit=550";
        Answer first = host.get(list);
        Answer last = host.get(list + "&after=" + first.at("next"));

        List<Object> listed = new ArrayList<>((List<?>) first.at("entries[*].sessionId"));
        listed.addAll((List<?>) last.at("entries[*].sessionId"));
        assertThat(listed).isEqualTo(ids);
        assertThat(last.body()).doesNotContain("\"next\":\"");
    }

    private static Answer change(String action, String sessionId) throws Exception {
        return host.post("sessiontimers/idle/session", Map.of("action", action, "sessionId", sessionId));
    }

    private static Instant time() throws Exception {
        return Instant.parse((String) host.get("sessiontimers/time").at("now"));
    }

    private static Optional<TimerStatus.State> stateOf(String timer, String sessionId) {
        return host.timer(timer).status(sessionId).map(TimerStatus::state);
    }

    private static void awaitDeath(String timer, String sessionId) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> stateOf(timer, sessionId).equals(Optional.of(TimerStatus.State.DEAD)));
    }
}
