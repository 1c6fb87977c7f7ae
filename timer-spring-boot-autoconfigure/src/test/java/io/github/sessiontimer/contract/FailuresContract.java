package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.DeadLetterEvent;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.context.event.EventListener;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.annotation.Order;

/** How a handler says what its failure means, and how the application hears of dead letters. */
abstract class FailuresContract extends Contract {

    record Item(String name, int count) {}

    /** Listens to every timer, and to dead letters. */
    final class Noticing {
        final List<DeadLetter> letters = new CopyOnWriteArrayList<>();
        final List<String> threads = new CopyOnWriteArrayList<>();
        volatile Consumer<DeadLetter> first = letter -> {};

        @EventListener
        void on(SessionTimeoutEvent event) throws Exception {
            hear(event, this);
        }

        @Order(1)
        @EventListener
        void before(DeadLetterEvent event) {
            first.accept(event.deadLetter());
        }

        @Order(2)
        @EventListener
        void note(DeadLetterEvent event) {
            letters.add(event.deadLetter());
            threads.add(Thread.currentThread().getName());
        }
    }

    private final Noticing noticing = new Noticing();

    private void failWith(Exception failure) {
        handler = event -> {
            throw failure;
        };
    }

    private static Exception wrapped(Exception failure, int times) {
        return times == 0 ? failure : wrapped(new IOException("Layer " + times, failure), times - 1);
    }

    @Test
    void aPermanentFailureIsADeadLetterAtOnceHoweverDeepItLies() {
        instance();
        failWith(wrapped(new PermanentFailureException("The order is gone."), 25));
        timers.start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(admin.deadLetters("default", 0).get(0).attempts()).isEqualTo(1);
    }

    @Test
    void aChosenWaitReplacesTheBackoffAndItsLimitButUsesUpAnAttempt() {
        instance("retry.max-attempts=3 retry.max-backoff=10s");
        failWith(wrapped(new RetryAfterException(ofMinutes(20)), 2));
        timers.start("a");

        advance(ofDays(1));

        assertThat(timeline()).containsExactly("a at 5m", "a at 25m", "a at 45m");
        assertThat(each(SessionTimeoutEvent::isLastAttempt)).containsExactly(false, false, true);
        assertThat(Set.copyOf(each(SessionTimeoutEvent::eventId))).hasSize(1);
        assertThat(admin.deadLetters("default", 0).get(0).error()).contains("retry after PT20M");
    }

    @Test
    void theOutermostOfTheTwoExceptionsDecides() {
        instance();
        handler = event -> {
            throw event.attempt() == 1
                    ? new RetryAfterException(ofSeconds(30), new PermanentFailureException("Not there yet."))
                    : new PermanentFailureException("Enough.", new RetryAfterException(ofSeconds(30)));
        };
        timers.start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m", "a at 5m30s");
        assertThat(admin.deadLetters("default", 0).get(0).error()).contains("Enough.");
    }

    @Test
    void aWaitOutOfRangeIsRefusedWithItsCause() {
        IOException cause = new IOException();
        for (Duration wait : List.of(ofSeconds(-1), ofDays(4000))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> {
                        throw new RetryAfterException(wait, cause);
                    })
                    .withMessageContaining("0 to 10 years")
                    .withCause(cause);
        }
    }

    @Test
    void jitterAddsUpToItsShareToABackoffAndToAChosenWait() {
        instance("timeout=0s retry.max-attempts=2 retry.backoff=100s retry.jitter=0.5");
        handler = event -> {
            failIf(event.sessionId().hashCode() % 2 == 0);
            throw new RetryAfterException(ofSeconds(100));
        };
        startAll(timers.timer("default"), sessions(40), defaults());

        advance(ofHours(1));

        List<Duration> retries = heard.stream()
                .filter(each -> each.event().attempt() == 2)
                .map(Heard::at)
                .toList();
        assertThat(retries)
                .hasSize(40)
                .allSatisfy(at -> assertThat(at).isBetween(ofSeconds(100), ofSeconds(150)))
                .anyMatch(at -> at.toSeconds() < 125)
                .anyMatch(at -> at.toSeconds() >= 125);
        assertThat(Set.copyOf(retries)).hasSizeGreaterThan(30);
    }

    /** Claims the one timeout that is due, as an instance would that then dies. */
    private void claimAndDie(Instance instance, String token, boolean inTheHandler) {
        TimerDefinition timer = instance.definition("default");
        Poll poll = Polls.of(timer, 0, Set.of("timeout"), List.of(), 1, token, ofSeconds(15));
        Claim claim = Polls.run(instance.store(), poll).claims().get(0);
        instance.store()
                .renew(
                        timer,
                        0,
                        List.of(claim.lease()),
                        poll.lease(),
                        inTheHandler ? Lease.Renewal.BEGIN : Lease.Renewal.EXTEND)
                .join();
        clock.skip(poll.lease());
    }

    @Test
    void aLostLeaseDoesNotBringTheLastAttemptNearer() {
        Instance instance = instance("timeout=0s retry.max-attempts=2");
        handler = event -> failIf(true);
        timers.start("a");
        claimAndDie(instance, "gone", false);

        advance(ofHours(1));

        assertThat(each(event -> event.attempt() + " " + event.isLastAttempt())).containsExactly("2 false", "3 true");
    }

    @Test
    void aGenericPayloadHasElementsOfItsTypeOrFails() {
        instance("retry.max-attempts=1");
        List<Item> read = new CopyOnWriteArrayList<>();
        handler = event -> read.addAll(event.payload(new ParameterizedTypeReference<List<Item>>() {}));
        timers.timer("default").start("a", defaults().payload(List.of(new Item("tea", 2))));
        timers.timer("default").start("b", defaults().payload(List.of(1)));

        advance(ofHours(1));

        assertThat(read).containsExactly(new Item("tea", 2));
        assertThat(heard).hasSize(2);
        assertThat(admin.deadLetters("default", 0).get(0).error()).contains("cannot be read as java.util.List<");
    }

    @Test
    void eachDeadLetterIsAnnouncedOnceAsItIsStoredAndOnAThreadThatMayBlock() {
        instanceWith(noticing, IDLE, "retry.max-attempts=2");
        handler = event -> {
            switch (event.sessionId()) {
                case "permanent" -> throw new PermanentFailureException("The order is gone.");
                case "unreadable" -> event.payload(Item.class);
                default -> failIf(event.sessionId().equals("exhausted") || event.attempt() == 1);
            }
        };
        startAll(
                timers.timer("idle"),
                List.of("permanent", "unreadable", "exhausted", "mended"),
                defaults().payload("cart"));

        advance(ofHours(1));

        assertThat(noticing.letters)
                .hasSize(3)
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactlyInAnyOrderElementsOf(admin.deadLetters("idle", 0));
        assertThat(noticing.threads).allMatch(name -> name.startsWith("session-timer-worker-"));
    }

    @Test
    void theDeadLetterOfAHandlerThatKilledItsInstanceIsAnnouncedByTheInstanceThatFindsIt() {
        Instance instance = instanceWith(noticing, "timeout=0s retry.max-attempts=1");
        timers.start("a");
        claimAndDie(instance, "gone", true);

        advance(ofMinutes(1));

        assertThat(noticing.letters)
                .singleElement()
                .satisfies(letter -> assertThat(letter.error()).contains("died or froze"));
    }

    @Test
    void aTimerThatWasStoppedInItsLastAttemptIsNotAnnounced() {
        instanceWith(noticing, "retry.max-attempts=1");
        handler = event -> {
            elsewhere(() -> timers.stop(event.sessionId()));
            failIf(true);
        };
        timers.start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(noticing.letters).isEmpty();
    }

    @Test
    void aListenerOfDeadLettersMayReplayOneAndItsFailureHarmsNobody() {
        instanceWith(noticing, "retry.max-attempts=1");
        handler = event -> failIf(heard.size() == 1);
        noticing.first = letter -> failIf(admin.replay(letter.timer(), letter.sessionId()));
        timers.start("a");

        // The replay's hint may still be on its way when the clock could move on, so the store is looked at again.
        advance(ofMinutes(5));
        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m", "a at 5m");
        assertThat(noticing.letters).hasSize(1);
        assertThat(timers.status("a")).isEmpty();
    }
}
