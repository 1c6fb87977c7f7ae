package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.store.search.StoredDeadLetter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Retries, and what an operator can do once they are used up. */
abstract class DeadLettersContract extends Contract {

    record Order(int number) {}

    @Test
    void theBackoffDoublesUpToItsLimitAndEndsInADeadLetter() {
        instance("retry.max-attempts=5 retry.backoff=10s retry.max-backoff=30s");
        handler = event -> failIf(true);
        timers.start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m", "a at 5m10s", "a at 5m30s", "a at 6m", "a at 6m30s");
        assertThat(each(SessionTimeoutEvent::attempt)).containsExactly(1, 2, 3, 4, 5);
        assertThat(admin.deadLetters("default", 0))
                .containsExactly(new StoredDeadLetter(
                        "default",
                        "a",
                        "timeout",
                        heard.get(0).event().eventId(),
                        at(ofMinutes(5)),
                        at(ofSeconds(390)),
                        5,
                        "java.lang.IllegalStateException: The chat service is down",
                        Optional.empty()));
        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(State.DEAD);
    }

    @Test
    void aReplayHasTheSameEventIdAndPayloadFreshAttemptsAndTheStagesThatFollow() {
        instance(IDLE, "retry.max-attempts=2");
        handler = event -> failIf(heard.size() < 4);
        timers.timer("idle").start("a", defaults().payload("cart"));
        advance(ofMinutes(10));

        assertThat(admin.replay("idle", "a")).isTrue();
        assertThat(admin.replay("idle", "a")).isFalse();
        advance(ofMinutes(10));

        assertThat(timeline())
                .containsExactly(
                        "a warn at 3m", "a warn at 3m1s", "a warn at 10m", "a warn at 10m1s", "a close at 12m1s");
        assertThat(each(SessionTimeoutEvent::attempt)).containsExactly(1, 2, 1, 2, 1);
        assertThat(Set.copyOf(each(SessionTimeoutEvent::eventId).subList(0, 4))).hasSize(1);
        assertThat(each(Contract::text)).containsOnly("cart");
        assertThat(admin.deadLetters("idle", 0)).isEmpty();
    }

    @Test
    void onlyADeadLetterCanBeReplayedOrDiscarded() {
        instance("retry.max-attempts=1");
        handler = event -> failIf(true);
        startAll(timers, List.of("discarded", "stopped", "started"), defaults());
        advance(ofMinutes(5));

        assertThat(admin.discard("default", "discarded")).isTrue();
        timers.stop("stopped");
        timers.start("started");

        assertThat(admin.deadLetters("default", 0)).isEmpty();
        for (String session : List.of("discarded", "stopped", "started", "unknown")) {
            assertThat(admin.replay("default", session)).as(session).isFalse();
            assertThat(admin.discard("default", session)).as(session).isFalse();
        }
        assertThat(timers.status("discarded")).isEmpty();
        assertThat(timers.count()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void pagesListEveryDeadLetterOnce(int shards) {
        instance("retry.max-attempts=1 shards=" + shards);
        handler = event -> failIf(true);
        startAll(timers, sessions(110), defaults());
        timers.start("oldest", ofMinutes(1));
        advance(ofMinutes(5));

        List<List<DeadLetter>> pages = IntStream.of(0, 1, 2, 3, Integer.MAX_VALUE)
                .mapToObj(page -> admin.deadLetters("default", page))
                .toList();

        assertThat(pages).extracting(List::size).containsExactly(50, 50, 11, 0, 0);
        assertThat(pages.stream().flatMap(List::stream).map(DeadLetter::sessionId))
                .containsAll(sessions(110));
        if (shards == 1) {
            assertThat(pages.get(0).get(0).sessionId()).isEqualTo("oldest");
        }
    }

    @Test
    void aPayloadThatCannotBeDecodedIsADeadLetterAtOnceWithItsBytesAndTheReason() {
        instance();
        handler = event -> event.payload(Order.class);
        timers.start("bad", defaults().payload("{not json"));
        timers.start("good", defaults().payload(new Order(7)));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactlyInAnyOrder("bad at 5m", "good at 5m");
        assertThat(admin.deadLetters("default", 0)).singleElement().satisfies(letter -> {
            assertThat(letter.payload().orElseThrow()).asString(UTF_8).isEqualTo("{not json");
            assertThat(letter.error()).contains("Order");
        });
    }

    @Test
    void payloadsOfTheLargestSizeSurviveDeliveryAndListingWhole() {
        instance("retry.max-attempts=1 workers=16");
        byte[] payload = new byte[256 * 1024];
        new Random(1).nextBytes(payload);
        handler = event -> failIf(true);
        startAll(timers, sessions(12), defaults().payload(payload));

        advance(ofMinutes(5));

        assertThat(heard)
                .hasSize(12)
                .allMatch(each -> Arrays.equals(each.event().payload(byte[].class), payload));
        assertThat(admin.deadLetters("default", 0))
                .allMatch(letter -> Arrays.equals(letter.payload().orElseThrow(), payload))
                .extracting(DeadLetter::sessionId)
                .containsExactlyInAnyOrderElementsOf(sessions(12));
    }

    @Test
    void anErrorOfAnyKindAndTextIsKeptUpToAThousandCharacters() {
        instance("retry.max-attempts=1");
        String text = "\"quoted\" \\ \0 \n %s 😀 ";
        handler = event -> {
            throw new AssertionError(text + event.sessionId() + "😀".repeat(5000));
        };
        startAll(timers, List.of("odd", "even"), defaults());

        advance(ofMinutes(5));

        assertThat(admin.deadLetters("default", 0))
                .hasSize(2)
                .allSatisfy(letter -> assertThat(letter.error())
                        .startsWith("java.lang.AssertionError: " + text)
                        .endsWith("😀"))
                .allMatch(letter -> letter.error().codePoints().count() == 1000);
    }
}
