package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Settled;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.search.StoredDeadLetter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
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
        startAll(timers, List.of("discarded", "stopped"), defaults());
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
    void aPayloadThatCannotBeDecodedIsRetriedAndThenADeadLetterWithItsBytesAndTheReason() {
        instance("retry.max-attempts=2");
        handler = event -> event.payload(Order.class);
        timers.start("bad", defaults().payload("{not json"));
        timers.start("good", defaults().payload(new Order(7)));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactlyInAnyOrder("bad at 5m", "good at 5m", "bad at 5m1s");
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

    /** Leaves the session "a" with a dead letter for each payload, and has the handler work from then on. */
    private void die(String... payloads) {
        handler = event -> failIf(true);
        for (String payload : payloads) {
            assertThat(timers.start("a", defaults().payload(payload).restart())).isEqualTo(StartResult.STARTED);
            advance(ofMinutes(5));
        }
        handler = event -> {};
        heard.clear();
    }

    @Test
    void aDeadLetterOutlastsLaterTimersOfItsSession() {
        instance("retry.max-attempts=1");
        die("dead");

        assertThat(timers.start("a", defaults().payload("later"))).isEqualTo(StartResult.STARTED);
        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(TimerStatus.State.PENDING);
        assertThat(admin.deadLetters("default", 0)).hasSize(1);
        advance(ofMinutes(30));

        assertThat(payloadTimeline()).containsExactly("later at 10m");
        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(TimerStatus.State.DEAD);
        assertThat(admin.deadLetters("default", 0).get(0).payload().orElseThrow())
                .asString(UTF_8)
                .isEqualTo("dead");
    }

    @Test
    void aReplayTakesAllDeadLettersOfTheSessionOldestFirst() {
        instance("retry.max-attempts=1");
        die("one", "two".repeat(1000), "three");
        List<DeadLetter> letters = admin.deadLetters("default", 0);
        assertThat(admin.count(TimerQuery.of("default").state(TimerStatus.State.DEAD)))
                .isEqualTo(3);

        assertThat(admin.replay("default", "a")).isTrue();
        runWhatIsDue();

        assertThat(each(Contract::text)).containsExactly("one", "two".repeat(1000), "three");
        assertThat(each(SessionTimeoutEvent::eventId))
                .isEqualTo(letters.stream().map(DeadLetter::eventId).toList());
        assertThat(timers.status("a")).isEmpty();
    }

    @Test
    void aDiscardTakesAllDeadLettersOfTheSessionAndLeavesItsTimer() {
        instance("retry.max-attempts=1");
        die("one", "two");
        timers.start("a", defaults().payload("running"));

        assertThat(admin.discard("default", "a")).isTrue();
        advance(ofMinutes(30));

        assertThat(admin.deadLetters("default", 0)).isEmpty();
        assertThat(payloadTimeline()).containsExactly("running at 15m");
    }

    @Test
    void aStopTakesAllDeadLettersOfTheSessionWithItsTimer() {
        instance("retry.max-attempts=1");
        die("one", "two");
        timers.start("a");

        assertThat(timers.stop("a")).isEqualTo(StopResult.STOPPED);

        assertThat(admin.deadLetters("default", 0)).isEmpty();
        assertThat(timers.status("a")).isEmpty();
    }

    @Test
    void aReplayBesideARunningTimerIsDeliveredAtOnceAndLeavesThatTimerAlone() {
        instance("retry.max-attempts=1");
        die("dead");
        timers.start("a", defaults().payload("running"));
        advance(ofMinutes(1));

        assertThat(admin.replay("default", "a")).isTrue();
        advance(ofMinutes(30));

        assertThat(payloadTimeline()).containsExactly("dead at 6m", "running at 10m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop", "postpone"})
    void aReplayWhoseClaimIsHandedBackIsStillNotOverdue(String action) {
        Instance instance = instance("retry.max-attempts=1 overdue.after=1m overdue.action=" + action);
        die("dead");
        advance(ofMinutes(25));
        admin.replay("default", "a");

        Claim unread = claimAndVanish(instance, "default", "timeout");
        Command.Settle release =
                new Command.Settle(unread.timer(), unread.lease().token(), new Ending.Released(false));
        assertThat(instance.store().apply("a", release).join()).isEqualTo(Settled.RELEASED);
        advance(ofMinutes(30));

        assertThat(payloadTimeline()).containsExactly("dead at 30m");
    }

    @Test
    void aPayloadThatOneInstanceCannotReadReachesAnotherThatCan() {
        Instance old = instance();
        handler = event -> event.payload(Integer.class);
        timers.start("a", defaults().payload(new Order(7)));
        advance(ofMinutes(5));
        shutDown(old);

        List<Order> read = new CopyOnWriteArrayList<>();
        handler = event -> read.add(event.payload(Order.class));
        instance();
        advance(ofMinutes(1));

        assertThat(read).containsExactly(new Order(7));
    }
}
