package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A delivery that has begun is owed: only a stop or a restart from outside its handler ends it. */
abstract class OwedDeliveriesContract extends Contract {

    private static final StartOptions FIRST = defaults().payload("first");
    private static final StartOptions SECOND = defaults().payload("second");

    /** Leaves "a" at 5m, with a first delivery that has failed and a second timer beside it. */
    private void startBesideARetry(int failures, String settings) {
        instance(settings);
        handler = event -> failIf(text(event).equals("first") && event.attempt() <= failures);
        timers.start("a", FIRST);
        advance(ofMinutes(5));
        assertThat(timers.start("a", SECOND)).isEqualTo(StartResult.STARTED);
    }

    private List<String> actions() {
        return admin.history("a").stream().map(TimerHistoryEntry::action).toList();
    }

    @Test
    void everyTimeoutReachesAHandlerThoughEachIsStartedAgainOnceItIsClaimed() {
        instance();
        Set<String> startedAgain = ConcurrentHashMap.newKeySet();
        TimerQuery claimed = TimerQuery.of("default").state(State.FIRING).limit(1000);
        List<String> current = new CopyOnWriteArrayList<>();
        handler = event -> {
            Stream.concat(
                            Stream.of(event.sessionId()),
                            admin.list(claimed).entries().stream().map(TimerEntry::sessionId))
                    .filter(startedAgain::add)
                    .forEach(id -> timers.start(id, SECOND));
            if (event.isCurrent()) {
                current.add(event.sessionId() + " " + text(event));
            }
        };
        startAll(timers, sessions(400), FIRST.timeout(ZERO));

        advance(ofMinutes(10));

        assertThat(current)
                .containsExactlyInAnyOrderElementsOf(sessions(400).stream()
                        .flatMap(id -> Stream.of(id + " first", id + " second"))
                        .toList());
    }

    @Test
    void anEventIdIsCurrentUntilItsDeliveryHasEnded() {
        startBesideARetry(1, "retry.backoff=1m");
        String owed = heard.get(0).event().eventId();
        List<Boolean> inHandler = new CopyOnWriteArrayList<>();
        handler = event -> inHandler.add(timers.isCurrent("a", owed));

        assertThat(timers.isCurrent("a", owed)).isTrue();
        assertThat(timers.isCurrent("b", owed)).isFalse();
        advance(ofHours(1));

        assertThat(inHandler).containsExactly(true, false);
        assertThat(timers.isCurrent("a", owed)).isFalse();
    }

    @Test
    void aStartLeavesARetryAloneAndStatusShowsTheNewTimer() {
        startBesideARetry(1, "retry.backoff=1m");

        assertThat(timers.status("a"))
                .contains(new TimerStatus(State.PENDING, "timeout", at(ofMinutes(10)), ofMinutes(5), 0));
        assertThat(timers.start("a")).isEqualTo(StartResult.ALREADY_RUNNING);
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "first at 6m", "second at 10m");
        List<String> ids = each(SessionTimeoutEvent::eventId);
        assertThat(ids.get(1)).isEqualTo(ids.get(0)).isNotEqualTo(ids.get(2));
    }

    @Test
    void theNewTimerCountsFromItsOwnStartButWaitsForTheEarlierDelivery() {
        startBesideARetry(1, "retry.backoff=8m retry.max-backoff=8m");

        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "first at 13m", "second at 13m");
        assertThat(heard.get(2).event().dueAt()).isEqualTo(at(ofMinutes(10)));
    }

    @Test
    void theEarlierDeliveryCanBecomeADeadLetter() {
        startBesideARetry(2, "retry.backoff=1m retry.max-attempts=2");

        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "first at 6m", "second at 10m");
        assertThat(admin.deadLetters("default", 0))
                .map(DeadLetter::eventId)
                .containsExactly(heard.get(0).event().eventId());
    }

    @Test
    void aStopEndsBoth() {
        startBesideARetry(1, "retry.backoff=1m");

        assertThat(timers.stop("a")).isEqualTo(StopResult.STOPPED);
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m");
    }

    @Test
    void aRestartEndsTheEarlierDelivery() {
        startBesideARetry(1, "retry.backoff=1m");

        assertThat(timers.start("a", defaults().payload("third").restart())).isEqualTo(StartResult.RESTARTED);
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "third at 10m");
    }

    @Test
    void aPauseHoldsOnlyTheNewTimer() {
        startBesideARetry(1, "retry.backoff=1m");

        assertThat(timers.pause("a")).isTrue();
        advance(ofMinutes(20));
        timers.resume("a");
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "first at 6m", "second at 30m");
    }

    @Test
    void theEarlierDeliverySurvivesACrash() {
        Instance instance = instance();
        timers.start("a", FIRST.timeout(ZERO));
        claimAndVanish(instance, "default", "timeout");

        assertThat(timers.start("a", SECOND.timeout(ZERO))).isEqualTo(StartResult.STARTED);
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 1m", "second at 1m");
        assertThat(each(SessionTimeoutEvent::attempt)).containsExactly(2, 1);
    }

    @Test
    void aLateStopEndsTheEarlierDeliveryAndLeavesTheHigherStart() {
        instance("retry.backoff=1m");
        handler = event -> failIf(heard.size() == 1);
        timers.start("a", FIRST.sequence(4));
        advance(ofMinutes(5));
        timers.start("a", SECOND.sequence(6));

        assertThat(timers.stop("a", 5)).isEqualTo(StopResult.STALE);
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "second at 10m");
    }

    @Test
    void aHandlerThatStopsItsOwnTimerEndsTheLaterStagesAndIsRetriedIfItThrows() {
        instance(IDLE, "keep-history=1d");
        List<Object> seen = new CopyOnWriteArrayList<>();
        handler = event -> {
            seen.add(timers.timer("idle").stop("a"));
            seen.add(event.isCurrent());
            failIf(event.attempt() == 1);
        };
        timers.timer("idle").start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a warn at 3m", "a warn at 3m1s");
        assertThat(seen).containsExactly(StopResult.FIRING, true, StopResult.FIRING, true);
        assertThat(actions()).containsExactly("started", "stopped", "failed", "stopped", "handled");
        assertThat(timers.timer("idle").status("a")).isEmpty();
    }

    @Test
    void aCloseThatStopsAllTimersOfItsChatCountsAsHandled() {
        instance("keep-history=1d timers.reply.timeout=1h timers.reply.keep-history=0s");
        handler = event -> timers.change("a").stopAll().applyAfterCommit();
        timers.change("a").start("default").start("reply").apply();

        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(actions()).containsExactly("started", "stopped", "handled");
    }

    @Test
    void aStopFromElsewhereStillEndsADeliveryWhoseHandlerHasStoppedItsTimer() {
        instance();
        handler = event -> {
            timers.stop("a");
            elsewhere(() -> timers.stop("a"));
            failIf(true);
        };
        timers.start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m");
    }
}
