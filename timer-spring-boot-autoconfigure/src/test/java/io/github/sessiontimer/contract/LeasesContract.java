package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Settled;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Claims and their tokens, played by hand against the store. */
abstract class LeasesContract extends Contract {

    private static final Duration LEASE = ofSeconds(15);

    private TimerStore store;
    private TimerDefinition timer;
    private int polls;

    private void open(String... settings) {
        Instance instance = instance(settings);
        store = instance.store();
        timer = instance.definition("default");
    }

    private Poll.Reply poll(int room, Settlement... settlements) {
        return Polls.run(
                store, Polls.of(timer, 0, Set.of("timeout"), List.of(settlements), room, "t" + ++polls, LEASE));
    }

    private Claim claim() {
        List<Claim> claims = poll(10).claims();
        assertThat(claims).hasSize(1);
        return claims.get(0);
    }

    private boolean renew(Claim claim, boolean beginning) {
        return store.renew(
                        timer, 0, List.of(claim.lease()), LEASE, beginning ? Lease.Renewal.BEGIN : Lease.Renewal.EXTEND)
                .join()
                .isEmpty();
    }

    enum Change {
        STOPPED,
        STARTED_ANEW,
        STARTED_ANEW_AND_CLAIMED,
        TAKEN_OVER
    }

    @ParameterizedTest
    @EnumSource
    void aLateAcknowledgementFailureOrRenewalChangesNothing(Change change) {
        open();
        for (StartOptions options : List.of(defaults(), defaults().payload("with a record"))) {
            timers.start("a", options.timeout(Duration.ZERO));
            Claim late = claim();
            switch (change) {
                case STOPPED -> timers.stop("a");
                case STARTED_ANEW -> timers.start("a", options.restart());
                case STARTED_ANEW_AND_CLAIMED ->
                    timers.start("a", options.timeout(Duration.ZERO).restart());
                case TAKEN_OVER -> clock.skip(LEASE);
            }
            long nextIn = poll(10).nextIn();
            Optional<TimerStatus> before = timers.status("a");

            LeaseId lease = late.lease();
            for (Ending ending : List.of(
                    new Ending.Handled(0),
                    new Ending.Snoozed(1),
                    new Ending.Overdue(0),
                    new Ending.Failed("late", false, OptionalLong.empty(), 0),
                    new Ending.Failed("late", true, OptionalLong.empty(), 0),
                    new Ending.Released(false))) {
                assertThat(poll(0, new Settlement(late, ending, Caller.PLAIN)).results())
                        .as("%s", ending)
                        .containsExactly(new Poll.Result.Made(Settled.NOT_HELD));
                assertThat(timers.status("a")).as("%s", ending).isEqualTo(before);
            }
            assertThat(store.renew(timer, 0, List.of(lease), ofHours(1), Lease.Renewal.BEGIN)
                            .join())
                    .containsExactly(lease);
            assertThat(poll(0).nextIn()).isEqualTo(nextIn);
            timers.stop("a");
        }
    }

    @Test
    void aLeaseThatRunsOutGivesTheSameDeadlineAgainAndIsNoFailure() {
        open("retry.max-attempts=1");
        timers.start("a", Duration.ZERO);
        Claim first = claim();

        for (int attempt = 2; attempt <= 4; attempt++) {
            clock.skip(LEASE.minus(TICK));
            assertThat(poll(10).claims()).isEmpty();
            clock.skip(TICK);
            assertThat(claim())
                    .extracting(Claim::dueAt, Claim::attempt, Claim::failures, Claim::isFirstDelivery)
                    .containsExactly(first.dueAt(), attempt, 0, false);
        }
    }

    @Test
    void aRenewalCountsTheLeaseFromNow() {
        open();
        timers.start("a", Duration.ZERO);
        Claim claim = claim();
        clock.skip(ofSeconds(10));

        assertThat(renew(claim, false)).isTrue();

        assertThat(poll(10).nextIn()).isEqualTo(Micros.of(LEASE));
    }

    @Test
    void anAcknowledgementAfterTheLeaseStillCountsIfNobodyHasTakenOver() {
        open();
        timers.start("a", Duration.ZERO);
        Claim claim = claim();
        clock.skip(ofHours(1));

        Poll.Reply reply = poll(10, Polls.handled(claim));

        assertThat(reply.results()).containsExactly(new Poll.Result.Made(Settled.HANDLED));
        assertThat(reply.claims()).isEmpty();
        assertThat(reply.nextIn()).isEqualTo(Poll.NEVER);
    }

    @Test
    void aHandlerThatBeginsAndKeepsKillingItsInstanceEndsAsADeadLetter() {
        open("retry.max-attempts=2");
        timers.start("a", Duration.ZERO);
        for (int attempt = 1; attempt <= 2; attempt++) {
            assertThat(renew(claim(), true)).isTrue();
            clock.skip(LEASE);
        }

        Poll.Reply reply = poll(10);

        assertThat(reply.claims()).isEmpty();
        assertThat(reply.buried()).extracting(Poll.Burial::sessionId).containsExactly("a");
        assertThat(admin.deadLetters("default", 0).get(0).error()).contains("died or froze", "attempt 2");
    }

    @Test
    void aPollTakesOneSuspectAndLeavesTheOthersOverdueForOtherInstances() {
        open();
        startAll(timers, List.of("a", "b", "c"), defaults().timeout(Duration.ZERO));
        for (int lost = 0; lost < 2; lost++) {
            assertThat(poll(10).claims()).hasSize(3);
            clock.skip(LEASE);
        }
        assertThat(poll(10).claims()).hasSize(1);
        clock.skip(ofSeconds(1));
        timers.start("fresh", Duration.ZERO);

        assertThat(store.counts(timer).join().overdue()).isEqualTo(ofSeconds(1));
        assertThat(poll(10).claims())
                .extracting(claim -> claim.lease().sessionId())
                .containsExactly("b", "fresh");
    }

    @Test
    void aClaimThatIsHandedBackIsAsIfItHadNotBeenMade() {
        open();
        timers.start("a", Duration.ZERO);
        Optional<TimerStatus> before = timers.status("a");

        poll(0, Settlement.release(claim()));

        assertThat(timers.status("a")).isEqualTo(before);
        assertThat(claim()).extracting(Claim::attempt, Claim::isFirstDelivery).containsExactly(1, true);
    }

    @Test
    void aPollTakesTheEarliestUpToItsRoomAndSaysWhenThereIsMore() {
        open();
        timers.start("c", ofSeconds(3));
        timers.start("b", defaults().timeout(ofSeconds(2)).payload("with a record"));
        timers.start("a", ofSeconds(1));
        timers.start("later", ofSeconds(9));
        clock.skip(ofSeconds(5));

        Poll.Reply first = poll(2);
        Poll.Reply second = poll(2);

        assertThat(first.claims())
                .extracting(claim -> claim.lease().sessionId())
                .containsExactly("a", "b");
        assertThat(first.nextIn()).isZero();
        assertThat(second.claims())
                .extracting(claim -> claim.lease().sessionId())
                .containsExactly("c");
        assertThat(second.nextIn()).isEqualTo(4_000_000);
        assertThat(store.counts(timer).join())
                .isEqualTo(new TimerCounts(1, 3, 0, 0, Duration.ZERO, false, 0, Duration.ZERO));
    }

    @Test
    void anOrderedDeliveryKeepsItsTurnWhileItsHandlerRunsEvenAfterAStop() {
        open("ordered=true");
        startAll(timers, List.of("a", "b"), defaults().timeout(Duration.ZERO));
        Claim first = claim();
        assertThat(timers.stop("a")).isEqualTo(StopResult.FIRING);

        clock.skip(ofSeconds(10));
        assertThat(renew(first, false)).isFalse();
        clock.skip(LEASE.minus(TICK));
        assertThat(poll(10).claims()).isEmpty();

        clock.skip(TICK);
        assertThat(claim().lease().sessionId()).isEqualTo("b");
    }
}
