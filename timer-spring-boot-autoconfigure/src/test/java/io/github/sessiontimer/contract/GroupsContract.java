package io.github.sessiontimer.contract;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A timer's group, and the actions on many timers at once. */
abstract class GroupsContract extends Contract {

    private static final TimerQuery DEAD = TimerQuery.of("default").state(State.DEAD);

    private static StartOptions in(String group) {
        return StartOptions.defaults().group(group);
    }

    @Test
    void theGroupIsKeptThroughStagesPausesRetriesAndReplays() {
        instance(IDLE, "retry.max-attempts=2");
        SessionTimer idle = timers.timer("idle");
        handler = event -> failIf(heard.size() <= 2);
        idle.start("a", in("tenant-7"));
        idle.pause("a");
        idle.resume("a");
        advance(ofMinutes(4));
        admin.replay("idle", "a");
        advance(ofMinutes(4));
        timers.start("b", ZERO);
        runWhatIsDue();

        Optional<String> kept = Optional.of("tenant-7");
        assertThat(each(SessionTimeoutEvent::group)).containsExactly(kept, kept, kept, kept, Optional.empty());
    }

    @Test
    void theGroupIsThatOfTheStartThatTheTimerRunsFrom() {
        instance();
        timers.start("kept", in("old"));
        timers.start("kept", in("new"));
        timers.start("restarted", in("old"));
        timers.start("restarted", in("new").restart());
        timers.start("succeeded", in("old").sequence(4));
        timers.start("succeeded", in("new").sequence(6));
        timers.stop("succeeded", 5);
        timers.start("restarted without one", in("old"));
        timers.start("restarted without one", StartOptions.defaults().restart());

        assertThat(pendingIn("old")).containsExactly("kept", "restarted without one");
        assertThat(pendingIn("new")).containsExactly("restarted", "succeeded");
    }

    @Test
    void aRescheduleChangesTheGroupOnlyIfItSetsOne() {
        instance();
        timers.start("moved", in("old"));
        timers.start("later", in("old"));
        timers.start("plain");

        assertThat(timers.reschedule("moved", in("new"))).isTrue();
        assertThat(timers.reschedule("plain", in("new").timeout(ofHours(1)))).isTrue();
        timers.reschedule("later", ofHours(1));

        assertThat(pendingIn("old")).containsExactly("later");
        assertThat(pendingIn("new")).containsExactly("moved", "plain");
        assertThat(timers.status("moved").orElseThrow().remaining()).isEqualTo(ofMinutes(5));
    }

    @Test
    void aChangeKeepsTheGroupWhenItAddsItsNumber() {
        instance();
        timers.change("a").sequence(3).start("default", in("tenant-7")).apply();

        assertThat(pendingIn("tenant-7")).containsExactly("a");
    }

    @Test
    void aGroupHasOneTo128Bytes() {
        instance();

        assertThat(timers.start("a", in("ä".repeat(64)))).isEqualTo(StartResult.STARTED);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> timers.start("b", in("ä".repeat(64) + "x")))
                .withMessage("The group has 129 bytes. It must be 1 to 128 bytes of UTF-8.");
        assertThatIllegalArgumentException().isThrownBy(() -> timers.start("b", in("")));
        assertThatIllegalArgumentException().isThrownBy(() -> admin.stopGroup(""));
        assertThat(timers.status("b")).isEmpty();
    }

    @Test
    void stopGroupEndsItsTimersOfEveryNameAndStateAndNoOthers() {
        instance(IDLE, "shards=3 timers.idle.retry.max-attempts=1 retry.backoff=2h");
        SessionTimer idle = timers.timer("idle");
        List<Object> inHandler = new ArrayList<>();
        handler = event -> {
            failIf(!event.sessionId().equals("firing"));
            inHandler.add(elsewhere(() -> admin.stopGroup("tenant-7")));
            inHandler.add(event.isCurrent());
        };
        startAll(timers, sessions(400), in("tenant-7").timeout(ofHours(1)));
        timers.pause("s0");
        timers.start("retrying", in("tenant-7").timeout(ZERO));
        idle.start("dead", in("tenant-7").timeout(ZERO));
        idle.start("firing", in("tenant-7").timeout(ofMinutes(1)));
        timers.start("neighbour", in("tenant-70").timeout(ofHours(9)));
        idle.start("s1", ofHours(9));

        advance(ofHours(3));

        assertThat(inHandler).containsExactly(403L, false);
        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactlyInAnyOrder("retrying", "dead", "firing");
        assertThat(timers.status("s0")).isEmpty();
        assertThat(idle.status("dead")).isEmpty();
        assertThat(timers.count() + idle.count()).isEqualTo(2);
        assertThat(admin.stopGroup("tenant-7")).isZero();
    }

    @Test
    void aLateStartStaysStaleAfterItsGroupWasStopped() {
        instance();
        timers.start("a", in("tenant-7").sequence(5));
        admin.stopGroup("tenant-7");

        assertThat(timers.start("a", in("tenant-7").sequence(4))).isEqualTo(StartResult.STALE);
    }

    @Test
    void replayAllTakesEachDeadLetterOnce() {
        killAll(330);

        assertThat(admin.replayAll("default")).isEqualTo(330);
        assertThat(admin.count(DEAD)).isZero();
        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactlyInAnyOrderElementsOf(sessions(330));
        assertThat(admin.discardAll("default")).isEqualTo(330);
        assertThat(admin.replayAll("default")).isZero();
        assertThat(timers.status("s0")).isEmpty();
    }

    @Test
    void aLoopThatReplaysEachPageMissesNone() {
        killAll(130);

        int replayed = 0;
        for (TimerQuery query = DEAD.limit(20); query != null; ) {
            var page = admin.list(query);
            for (TimerEntry entry : page.entries()) {
                replayed += admin.replay("default", entry.sessionId()) ? 1 : 0;
            }
            query = page.next().map(query::after).orElse(null);
        }

        assertThat(replayed).isEqualTo(130);
    }

    private void killAll(int count) {
        instance("shards=3 retry.max-attempts=1");
        handler = event -> failIf(true);
        startAll(timers, sessions(count), StartOptions.defaults().timeout(ZERO));
        runWhatIsDue();
        heard.clear();
    }

    private List<String> pendingIn(String group) {
        return admin.list(TimerQuery.of("default").group(group)).entries().stream()
                .map(TimerEntry::sessionId)
                .toList();
    }

    @Test
    void aLateStopBringsNoStartBackWhoseGroupWasStoppedAfterTheTimerFired() {
        instance();
        timers.start("a", in("acme").sequence(4));
        advance(ofMinutes(1));
        timers.start("a", in("acme").sequence(6));
        advance(ofMinutes(4));

        admin.stopGroup("acme");
        timers.stop("a", 5);
        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on-start=restart", "on-start=restart max-lifetime=1h"})
    void stopGroupFindsATimerThatWasRestartedWithoutItsGroup(String settings) {
        instance(settings);
        timers.start("a", in("acme"));
        assertThat(timers.start("a")).isEqualTo(StartResult.RESTARTED);

        assertThat(admin.stopGroup("acme")).isOne();

        assertThat(timers.status("a")).isEmpty();
    }

    @Test
    void stopGroupEndsAnOwedDeliveryOfItsGroupAndLeavesANewTimerOfAnother() {
        instance("retry.backoff=1m");
        handler = event -> failIf(heard.size() == 1);
        timers.start("a", in("old").payload("first"));
        advance(ofMinutes(5));
        timers.start("a", in("new").payload("second"));

        assertThat(admin.stopGroup("old")).isOne();
        advance(ofHours(1));

        assertThat(payloadTimeline()).containsExactly("first at 5m", "second at 10m");
    }

    @Test
    void aHandlerThatStopsItsOwnGroupCountsEachTimerOnceAndIsRetriedIfItThrows() {
        instance();
        List<Long> stopped = new ArrayList<>();
        handler = event -> {
            stopped.add(admin.stopGroup("acme"));
            failIf(event.attempt() == 1);
        };
        startAll(timers, sessions(200), in("acme").timeout(ofHours(1)));
        timers.start("a", in("acme"));

        advance(ofHours(2));

        assertThat(stopped).containsExactly(201L, 0L);
        assertThat(timeline()).containsExactly("a at 5m", "a at 5m1s");
    }
}
