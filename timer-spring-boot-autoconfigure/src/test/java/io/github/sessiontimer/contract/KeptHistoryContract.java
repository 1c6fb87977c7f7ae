package io.github.sessiontimer.contract;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerHistoryEntry;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What {@code keep-history} remembers of a session. */
abstract class KeptHistoryContract extends Contract {

    private static final StartOptions OPTIONS = StartOptions.defaults();

    @Test
    void theHistoryExplainsWhyAChatWasClosed() {
        instance(IDLE, "keep-history=7d");
        SessionTimer idle = timers.timer("idle");
        timers.start("a");
        clock.skip(ofMinutes(1));
        timers.stop("a", 7);
        clock.skip(ofMinutes(1));
        idle.start("a", OPTIONS.sequence(8));
        advance(ofMinutes(5));

        String dueAt = "due at ";
        assertThat(admin.history("a"))
                .extracting("at", "timer", "stage", "action", "detail", "sequence")
                .containsExactly(
                        tuple(
                                at(ZERO),
                                "default",
                                "timeout",
                                "started",
                                dueAt + at(ofMinutes(5)),
                                OptionalLong.empty()),
                        tuple(at(ofMinutes(1)), "default", "timeout", "stopped", "", OptionalLong.of(7)),
                        tuple(
                                at(ofMinutes(2)),
                                "idle",
                                "warn",
                                "started",
                                dueAt + at(ofMinutes(5)),
                                OptionalLong.of(8)),
                        tuple(
                                at(ofMinutes(5)),
                                "idle",
                                "warn",
                                "handled",
                                "next stage at " + at(ofMinutes(7)),
                                OptionalLong.of(8)),
                        tuple(at(ofMinutes(7)), "idle", "close", "handled", "", OptionalLong.of(8)));
        assertThat(admin.history("a"))
                .allMatch(entry ->
                        entry.instance().contains(":" + ProcessHandle.current().pid() + ":"));
        assertThat(admin.history("b")).isEmpty();
    }

    @Test
    void callsAreRecordedIfTheyChangeSomethingOrComeTooLate() {
        instance("keep-history=1h");
        timers.stop("a");
        timers.start("a", OPTIONS.sequence(5));
        timers.start("a");
        timers.status("a");
        timers.start("a", OPTIONS.sequence(4));
        timers.stop("a", 3);
        timers.start("a", OPTIONS.restart().group("tenant-7"));
        timers.pause("a");
        timers.pause("a");
        timers.resume("a");
        timers.reschedule("a", ofMinutes(1));
        timers.fireNow("a");
        admin.stopGroup("tenant-7");
        timers.fireNow("a");

        assertThat(actionsOf("a"))
                .isEqualTo("started stale stale restarted paused resumed rescheduled rescheduled stopped");
    }

    @Test
    void failuresAreRecordedWithTheirErrors() {
        instance("keep-history=1h retry.max-attempts=2");
        handler = event -> {
            if (heard.size() > 1) {
                throw new IllegalStateException("The chat\nservice is down" + "!".repeat(900));
            }
            event.snooze(ofMinutes(1));
        };
        timers.start("a", ZERO);
        advance(ofMinutes(2));
        admin.replay("default", "a");
        advance(ofMinutes(2));
        admin.discardAll("default");

        assertThat(actionsOf("a")).isEqualTo("started snoozed failed dead replayed failed dead discarded");
        assertThat(admin.history("a").get(2).detail())
                .startsWith("java.lang.IllegalStateException: The chat service is down!")
                .endsWith("; next attempt at " + at(ofMinutes(1).plusSeconds(1)))
                .hasSizeLessThan(300);
    }

    @Test
    void timeoutsThatCameTooLateAreRecorded() {
        instance("keep-history=1d overdue.after=1m overdue.action=drop timers.patient.overdue.action=postpone");
        timers.start("a");
        timers.timer("patient").start("b");
        clock.skip(ofHours(1));
        runWhatIsDue();

        assertThat(actionsOf("a")).isEqualTo("started dropped");
        assertThat(actionsOf("b")).isEqualTo("started postponed");
    }

    @Test
    void aStageThatIsGivenUpIsRecorded() {
        instance(
                "keep-history=1d retry.max-attempts=1 timers.sla.stages-from=start",
                "timers.sla.stages[0].name=remind timers.sla.stages[0].after=3h",
                "timers.sla.stages[1].name=breach timers.sla.stages[1].after=4h");
        handler = event -> failIf(event.stage().equals("remind"));
        timers.timer("sla").start("a");
        advance(ofHours(4));

        assertThat(actionsOf("a")).isEqualTo("started given_up handled");
        assertThat(admin.history("a").get(1).stage()).isEqualTo("remind");
        assertThat(admin.history("a").get(1).detail())
                .contains("The chat service is down")
                .endsWith("; next stage at " + at(ofHours(4)));
    }

    @Test
    void noPayloadIsKeptEvenIfAnErrorQuotesIt() {
        instance("keep-history=1h");
        handler = event -> event.payload(Integer.class);
        timers.start("a", OPTIONS.timeout(ZERO).payload("secret"));
        runWhatIsDue();

        assertThat(actionsOf("a")).isEqualTo("started failed");
        assertThat(admin.history("a").toString()).contains("cannot be read").doesNotContain("secret");
    }

    @Test
    void theStartAndTheLast49ChangesAreKeptAndEachOnlyForSoLong() {
        instance("keep-history=1h timeout=9h");
        for (int i = 0; i < 60; i++) {
            timers.start("a", OPTIONS.restart().sequence(i));
            clock.skip(ofMinutes(i < 57 ? 0 : 10));
        }
        assertThat(admin.history("a"))
                .hasSize(50)
                .extracting("action", "sequence")
                .startsWith(tuple("started", OptionalLong.of(0)), tuple("restarted", OptionalLong.of(11)));

        advance(ofMinutes(30));
        assertThat(admin.history("a")).extracting("sequence").containsExactly(OptionalLong.of(58), OptionalLong.of(59));

        advance(ofMinutes(20));
        assertThat(admin.history("a")).isEmpty();
        assertThat(timers.status("a")).isPresent();
    }

    @Test
    void onlyTimersThatAskForItKeepAHistory() {
        instance("timers.watched.keep-history=1h");
        timers.change("a").start("default").start("watched").apply();

        assertThat(admin.history("a")).extracting(TimerHistoryEntry::timer).containsExactly("watched");
    }

    private String actionsOf(String sessionId) {
        List<TimerHistoryEntry> history = admin.history(sessionId);
        return String.join(" ", history.stream().map(TimerHistoryEntry::action).toList());
    }

    @Test
    void theLatestStartOutlastsAnyNumberOfPausesAndAnEarlierStartDoesNot() {
        instance("keep-history=1h");
        timers.start("a", OPTIONS.sequence(1));
        timers.stop("a", 2);
        timers.start("a", OPTIONS.sequence(3));
        for (int i = 0; i < 40; i++) {
            timers.pause("a");
            timers.resume("a");
        }

        assertThat(actionsOf("a")).isEqualTo("started resumed" + " paused resumed".repeat(24));
        assertThat(admin.history("a").get(0).sequence()).hasValue(3);
    }
}
