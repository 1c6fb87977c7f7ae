package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** When a timer falls due. */
abstract class DeadlinesContract extends Contract {

    @Test
    void noTimerFiresAMicrosecondEarly() {
        instance(IDLE, "timers.queue.ordered=true timers.paced.max-rate=1000");
        Duration timeout = ofSeconds(1).plusNanos(123_001);
        for (String name : List.of("default", "idle", "queue", "paced")) {
            timers.timer(name).start("by timeout", timeout);
            timers.timer(name)
                    .start("by deadline", defaults().deadline(at(timeout)).payload("x"));
        }

        advance(ofSeconds(1).plusNanos(123_000));
        assertThat(heard).isEmpty();

        advance(TICK);
        assertThat(each(SessionTimeoutEvent::dueAt))
                .hasSize(8)
                .containsOnly(at(ofSeconds(1).plusNanos(124_000)));
    }

    @Test
    void aDeadlineInThePastIsDueNowAndNotOverdue() {
        instance("overdue.action=drop");
        timers.start("a", defaults().deadline(Instant.MIN));
        timers.start("b", defaults().deadline(at(ofDays(-1))).payload("with a record"));
        timers.start("c", Duration.ZERO);

        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::dueAt)).hasSize(3).containsOnly(clock.instant());
    }

    @Test
    void tenYearsAreKeptToTheMicrosecond() {
        instance();
        Duration timeout = ofDays(3650).plus(TICK);
        timers.start("a", timeout);
        timers.start("b", defaults().timeout(timeout).payload("with a record"));

        advance(ofDays(3651));

        assertThat(heard).extracting(Heard::at).containsExactly(timeout, timeout);
        assertThat(each(SessionTimeoutEvent::dueAt)).containsOnly(at(timeout));
    }

    @Test
    void aRestartMayBringTheDeadlineForwardAndReplacesThePayload() {
        instance();
        timers.start("a", defaults().payload("old"));
        timers.start("b", defaults().payload("old"));
        timers.start("a", defaults().timeout(ofMinutes(1)).restart());
        timers.start("b", defaults().timeout(ofMinutes(1)).payload("ignored"));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 1m", "b at 5m");
        assertThat(each(Contract::text)).containsExactly(null, "old");
    }

    @Test
    void aSnoozeFiresTheSameStageAgainAsANewEvent() {
        instance(IDLE);
        handler = event -> {
            if (heard.size() == 1) {
                event.snooze(ofSeconds(30));
            }
        };
        timers.timer("idle").start("a", defaults().payload("cart"));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a warn at 3m", "a warn at 3m30s", "a close at 5m30s");
        assertThat(each(SessionTimeoutEvent::eventId)).doesNotHaveDuplicates();
        assertThat(each(SessionTimeoutEvent::attempt)).containsOnly(1);
        assertThat(each(Contract::text)).containsOnly("cart");
    }

    @Test
    void aSnoozeCountsForNothingAfterAStopOrAnException() {
        instance();
        handler = event -> {
            if (event.attempt() == 1) {
                event.snooze(ofMinutes(1));
                failIf(event.sessionId().equals("throws"));
                timers.stop(event.sessionId());
            }
        };
        startAll(timers, List.of("throws", "stopped"), defaults());

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactlyInAnyOrder("throws at 5m", "stopped at 5m", "throws at 5m1s");
    }

    @Test
    void noStartRestartOrSnoozePushesTheDeadlinePastTheLifetime() {
        instance("max-lifetime=8m");
        List<Boolean> snoozed = new CopyOnWriteArrayList<>();
        handler = event -> {
            if (event.sessionId().equals("snoozed")) {
                snoozed.add(event.snooze(ofMinutes(2)));
            }
        };
        timers.start("long", ofHours(1));
        startAll(timers, List.of("restarted", "snoozed"), defaults());
        advance(ofMinutes(4));
        assertThat(timers.start("restarted", defaults().restart())).isEqualTo(StartResult.RESTARTED);

        advance(ofMinutes(20));

        assertThat(timeline())
                .containsExactlyInAnyOrder(
                        "snoozed at 5m", "snoozed at 7m", "snoozed at 8m", "restarted at 8m", "long at 8m");
        assertThat(snoozed).containsExactly(true, true, false);
    }

    @Test
    void aLifetimeThatIsUsedUpRefusesRestartsUntilTheTimerHasEnded() {
        instance(IDLE, "max-lifetime=4m");
        SessionTimer idle = timers.timer("idle");
        idle.start("a");
        advance(ofMinutes(4));

        assertThat(idle.start("a", defaults().restart())).isEqualTo(StartResult.ALREADY_RUNNING);
        advance(ofMinutes(1));
        assertThat(idle.start("a", defaults().restart())).isEqualTo(StartResult.STARTED);

        advance(ofMinutes(3));
        assertThat(timeline()).containsExactly("a warn at 3m", "a close at 5m", "a warn at 8m");
    }

    @Test
    void jitterSpreadsEveryStageAndOnlyAdds() {
        instance(IDLE, "jitter=10s");
        startAll(timers.timer("idle"), sessions(40), defaults());

        for (Duration after : List.of(ofMinutes(3), ofMinutes(2))) {
            Instant earliest = clock.instant().plus(after);
            heard.clear();
            clock.skip(after.plusSeconds(10));
            runWhatIsDue();

            List<Instant> deadlines = each(SessionTimeoutEvent::dueAt);
            assertThat(deadlines).hasSize(40).allMatch(due -> !due.isBefore(earliest));
            assertThat(Set.copyOf(deadlines)).hasSizeGreaterThan(30);
        }
    }

    @Test
    void aRestartOnceTheLifetimeIsUsedUpKeepsTheDeadlineAndBringsTheNewestPayload() {
        instance("on-start=restart max-lifetime=6m");
        admin.suspendDelivery("default");
        timers.start("a", defaults().payload("first"));
        advance(ofMinutes(4));
        timers.start("a", defaults().payload("second"));
        advance(ofMinutes(3));

        assertThat(timers.start("a", defaults().payload("newest"))).isEqualTo(StartResult.ALREADY_RUNNING);
        admin.resumeDelivery("default");
        advance(ofMinutes(30));

        assertThat(each(Contract::text)).containsExactly("newest");
        assertThat(heard.get(0).event().dueAt()).isEqualTo(at(ofMinutes(6)));
    }
}
