package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Putting a timer on hold. */
abstract class PausesContract extends Contract {

    @Test
    void aPausedTimerKeepsItsRemainingTime() {
        instance();
        timers.start("a");
        advance(ofMinutes(2));
        assertThat(timers.resume("a")).isFalse();
        assertThat(timers.pause("a")).isTrue();

        advance(ofHours(1));
        assertThat(timers.status("a"))
                .contains(new TimerStatus(State.PAUSED, "timeout", at(ofMinutes(65)), ofMinutes(3), 0));
        assertThat(timers.resume("a")).isTrue();
        assertThat(timers.resume("a")).isFalse();

        advance(ofHours(1));
        assertThat(timeline()).containsExactly("a at 1h5m");
    }

    @Test
    void resumeFindsNothingInATimerThatIsAbsentFiringRetryingDeadOrFired() {
        instance("retry.max-attempts=2 keep-fired=1h");
        List<Boolean> resumed = new CopyOnWriteArrayList<>(List.of(timers.resume("dead")));
        handler = event -> {
            resumed.add(timers.resume(event.sessionId()));
            failIf(event.sessionId().equals("dead"));
        };
        startAll(timers, List.of("dead", "fired"), defaults());
        advance(ofMinutes(5));
        resumed.add(timers.resume("dead"));
        advance(ofMinutes(1));
        resumed.addAll(List.of(timers.resume("dead"), timers.resume("fired")));

        assertThat(resumed).hasSize(7).containsOnly(false);
    }

    @Test
    void aTimerThatIsPausedPastItsDeadlineFiresOnResumeAndIsNotOverdue() {
        instance("overdue.action=drop");
        timers.start("a");
        clock.skip(ofMinutes(5).plusSeconds(1));
        timers.pause("a");
        advance(ofMinutes(10));

        timers.resume("a");
        runWhatIsDue();

        assertThat(timeline()).containsExactly("a at 15m1s");
    }

    @Test
    void aPausedRetryKeepsWhatIsLeftOfItsBackoffAndItsEventId() {
        instance("retry.backoff=1m");
        handler = event -> failIf(event.attempt() == 1);
        timers.start("a");
        advance(ofSeconds(320));
        timers.pause("a");
        advance(ofMinutes(10));
        timers.resume("a");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m", "a at 16m");
        assertThat(Set.copyOf(each(SessionTimeoutEvent::eventId))).hasSize(1);
    }

    @Test
    void aPauseDuringAHandlerHoldsWhateverFollowsIt() {
        instance(IDLE, "retry.backoff=30s");
        SessionTimer idle = timers.timer("idle");
        List<String> sessions = List.of("returns", "throws", "snoozes");
        handler = event -> {
            idle.pause(event.sessionId());
            failIf(event.sessionId().equals("throws"));
            if (event.sessionId().equals("snoozes")) {
                event.snooze(ofMinutes(1));
            }
        };
        sessions.forEach(idle::start);
        advance(ofMinutes(10));
        heard.clear();
        handler = event -> {};

        sessions.forEach(idle::resume);
        advance(ofMinutes(2));

        assertThat(timeline()).containsExactly("throws warn at 10m30s", "snoozes warn at 11m", "returns close at 12m");
    }

    @Test
    void aPauseThatEndsWithinTheHandlerLeavesTheDeliveryStanding() {
        instance(IDLE);
        SessionTimer idle = timers.timer("idle");
        handler = event ->
                failIf(event.stage().equals("warn") && !(idle.pause("a") && idle.resume("a") && event.isCurrent()));
        idle.start("a");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 3m", "a close at 5m");
    }

    @Test
    void aRestartWhilePausedHasItsWholeTimeoutFromTheResume() {
        instance();
        timers.start("a");
        advance(ofMinutes(4));
        timers.pause("a");
        advance(ofMinutes(3));
        timers.start("a", defaults().restart());
        advance(ofMinutes(13));
        timers.resume("a");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 25m");
    }

    @Test
    void aStopEndsThePauseToo() {
        instance();
        timers.start("a");
        timers.pause("a");
        timers.stop("a");
        timers.start("a");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m");
    }

    @Test
    void timeOnHoldCountsAgainstNeitherTheLifetimeNorASuccessor() {
        instance("max-lifetime=6m");
        startAll(timers, List.of("restarted", "overtaken"), defaults().sequence(4));
        advance(ofMinutes(2));
        timers.start("overtaken", defaults().sequence(6));
        List.of("restarted", "overtaken").forEach(timers::pause);
        advance(ofMinutes(10));
        List.of("restarted", "overtaken").forEach(timers::resume);

        timers.start("restarted", defaults().restart());
        timers.stop("overtaken", 5);
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("restarted at 16m", "overtaken at 17m");
    }
}
