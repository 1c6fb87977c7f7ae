package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Stages that repeat. The clock begins on a Tuesday at midnight. */
abstract class RepeatsContract extends Contract {

    private static final String SLA = "timers.sla.stages-from=start timers.sla.stages[0].name=remind "
            + "timers.sla.stages[0].after=1h timers.sla.stages[0].every=1h timers.sla.stages[1].name=breach "
            + "timers.sla.stages[1].after=4h timers.sla.stages[1].every=2h timers.sla.stages[1].times=2";

    private SessionTimer sla(String... settings) {
        instance(SLA + " " + String.join(" ", settings));
        return timers.timer("sla");
    }

    /** Fires every hour. */
    private SessionTimer hourly(String... settings) {
        instance(
                "timers.nag.timeout=1h timers.nag.every=1h",
                TimeUsedContract.OFFICE + " " + String.join(" ", settings));
        return timers.timer("nag");
    }

    private List<Integer> occurrences() {
        return each(SessionTimeoutEvent::occurrence);
    }

    @Test
    void aStageRepeatsUntilTheNextAndTheLastAsOftenAsItMay() {
        SessionTimer sla = sla();
        sla.start("a");

        advance(ofDays(1));

        assertThat(timeline())
                .containsExactly(
                        "a remind at 1h", "a remind at 2h", "a remind at 3h", "a breach at 4h", "a breach at 6h");
        assertThat(occurrences()).containsExactly(1, 2, 3, 1, 2);
        assertThat(each(SessionTimeoutEvent::eventId)).doesNotHaveDuplicates();
        assertThat(sla.status("a")).isEmpty();
    }

    @Test
    void countedFromThePreviousStageTheNextFollowsTheLastOccurrence() {
        instance(IDLE, "timers.idle.stages[0].every=1m timers.idle.stages[0].times=2");
        timers.timer("idle").start("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a warn at 3m", "a warn at 4m", "a close at 6m");
    }

    @Test
    void slowHandlersAndRetriesCauseNoDrift() {
        hourly("lease=1h handler-timeout=1h retry.backoff=7m retry.max-backoff=7m")
                .start("a");
        handler = event -> {
            clock.skip(ofMinutes(1));
            failIf(event.occurrence() == 2 && event.attempt() == 1);
        };

        advance(ofMinutes(200));

        assertThat(timeline()).containsExactly("a at 1h", "a at 2h", "a at 2h8m", "a at 3h");
    }

    @Test
    void aPausePutsTheOccurrencesOffEvenFromAHandler() {
        SessionTimer nag = hourly();
        handler = event -> nag.pause(event.occurrence() == 2 ? "a" : "nobody");
        nag.start("a");
        advance(ofMinutes(90));
        nag.pause("a");
        advance(ofMinutes(10));
        nag.resume("a");
        advance(ofMinutes(50));
        nag.resume("a");

        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a at 1h", "a at 2h10m", "a at 3h30m", "a at 4h30m");
    }

    @Test
    void aStageThatBeginsOverdueDuringAPauseKeepsTheTimesOfItsOccurrences() {
        SessionTimer sla = sla();
        handler = event -> sla.pause(event.stage().equals("remind") ? "a" : "nobody");
        sla.start("a", defaults().used(ofHours(5)));
        advance(ofMinutes(10));
        sla.resume("a");

        advance(ofDays(1));

        assertThat(timeline()).endsWith("a breach at 10m", "a breach at 1h10m");
    }

    @Test
    void aStageThatWaitsBehindAResumedOneKeepsTheTimesOfItsOccurrences() {
        SessionTimer sla = sla();
        sla.start("a", defaults().used(ofHours(5)));
        sla.pause("a");
        advance(ofMinutes(10));
        sla.resume("a");

        advance(ofDays(1));

        assertThat(timeline()).containsExactly("a remind at 10m", "a breach at 10m", "a breach at 1h10m");
    }

    @Test
    void aStageThatANewPriorityMakesOverdueCountsItsOccurrencesFromTheStart() {
        SessionTimer sla = sla();
        handler = event -> {
            if (event.sessionId().equals("snoozed") && event.stage().equals("remind")) {
                event.snooze(ofMinutes(50));
            }
        };
        sla.start("snoozed");
        sla.start("waiting", defaults().stage("remind", ofHours(3)));
        advance(ofMinutes(90));
        heard.clear();

        for (String ticket : List.of("snoozed", "waiting")) {
            sla.reschedule(ticket, defaults().stage("remind", ofMinutes(20)).stage("breach", ofMinutes(40)));
        }
        advance(ofDays(1));

        assertThat(timeline())
                .containsExactlyInAnyOrder(
                        "snoozed breach at 1h30m",
                        "snoozed breach at 2h40m",
                        "waiting remind at 1h30m",
                        "waiting breach at 1h30m",
                        "waiting breach at 2h40m");
    }

    @Test
    void occurrencesCountOpenTimeAndNoneIsLostToClosingTime() {
        SessionTimer nag = hourly();
        clock.skip(ofHours(13));
        nag.start("a", defaults().hours("office"));
        clock.skip(ofHours(7));

        advance(ofHours(14));

        assertThat(timeline()).containsExactly("a at 20h", "a at 33h", "a at 34h");
        assertThat(occurrences()).containsExactly(3, 4, 5);
    }

    @Test
    void whenTheClocksChangeAnHourIsStillAnHour() {
        SessionTimer nag =
                hourly("business-hours.night.zone=Europe/Berlin business-hours.night.open[0]=sun\u00a000:00-05:00");
        clock.skip(Duration.between(clock.instant(), Instant.parse("2030-03-30T23:30:00Z")));
        nag.start("a", defaults().hours("night"));

        advance(ofDays(7));

        assertThat(each(event -> event.dueAt().toString()))
                .containsExactly(
                        "2030-03-31T00:30:00Z",
                        "2030-03-31T01:30:00Z",
                        "2030-03-31T02:30:00Z",
                        "2030-04-06T22:30:00Z",
                        "2030-04-06T23:30:00Z");
    }

    @Test
    void afterAnOutageOfADayOnlyTheLatestOccurrenceOfEachStageIsDelivered() {
        sla().start("a");
        clock.skip(ofDays(1));

        runWhatIsDue();

        assertThat(timeline()).containsExactly("a remind at 24h", "a breach at 24h");
        assertThat(occurrences()).containsExactly(3, 2);
        assertThat(each(SessionTimeoutEvent::dueAt)).containsExactly(at(ofHours(3)), at(ofHours(6)));
        assertThat(each(SessionTimeoutEvent::attempt)).containsOnly(1);
    }

    @Test
    void afterAnOutageARetryGivesWayToTheLatestOccurrence() {
        hourly("retry.backoff=1m").start("a");
        handler = event -> failIf(event.occurrence() == 1);
        advance(ofHours(1));
        clock.skip(ofMinutes(24 * 60 + 30));

        advance(ofMinutes(30));

        assertThat(timeline()).containsExactly("a at 1h", "a at 25h30m", "a at 26h");
        assertThat(occurrences()).containsExactly(1, 25, 26);
    }

    @Test
    void overdueJudgesTheLatestOccurrenceAndEndsNoSeries() {
        SessionTimer nag = hourly("overdue.action=drop overdue.after=10m");
        nag.start("too late");
        clock.skip(ofMinutes(15));
        nag.start("in time");
        clock.skip(ofMinutes(305));

        advance(ofMinutes(45));

        assertThat(timeline()).containsExactly("in time at 5h20m", "too late at 6h");
    }

    @Test
    void onlyTheVeryLastOccurrenceBecomesADeadLetter() {
        sla("retry.backoff=40m retry.max-backoff=40m retry.max-attempts=3").start("a");
        List<Boolean> last = new CopyOnWriteArrayList<>();
        handler = event -> {
            last.add(event.isLastAttempt());
            throw event.stage().equals("remind") && event.occurrence() == 1
                    ? new IllegalStateException("down")
                    : new PermanentFailureException("gone");
        };

        advance(ofDays(1));

        assertThat(timeline())
                .containsExactly(
                        "a remind at 1h",
                        "a remind at 1h40m",
                        "a remind at 2h",
                        "a remind at 3h",
                        "a breach at 4h",
                        "a breach at 6h");
        assertThat(last).startsWith(false, true);
        assertThat(admin.deadLetters("sla", 0))
                .extracting(DeadLetter::eventId)
                .containsExactly(heard.get(5).event().eventId());
    }

    @Test
    void aSnoozeMovesOnlyItsOccurrence() {
        hourly().start("a");
        handler = event -> {
            if (heard.size() == 1 || heard.size() == 3) {
                event.snooze(ofMinutes(heard.size() == 1 ? 20 : 90));
            }
        };

        advance(ofHours(4));

        assertThat(timeline()).containsExactly("a at 1h", "a at 1h20m", "a at 2h", "a at 3h", "a at 4h");
        assertThat(occurrences()).containsExactly(1, 1, 2, 3, 4);
    }

    @Test
    void aNewDeadlineTakesTheLaterOccurrencesAlong() {
        SessionTimer nag = hourly();
        nag.start("a");
        advance(ofMinutes(70));
        nag.reschedule("a", ofMinutes(5));
        advance(ofMinutes(70));
        nag.fireNow("a");

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 1h", "a at 1h15m", "a at 2h15m", "a at 2h20m", "a at 3h20m");
        assertThat(occurrences()).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void aChangeOfPriorityCountsTheOccurrencesFromTheStart() {
        SessionTimer sla = sla();
        List.of("lower", "higher", "no reminders").forEach(sla::start);
        advance(ofMinutes(70));
        heard.clear();

        sla.reschedule("lower", defaults().stage("remind", ofMinutes(150)).stage("breach", ofHours(5)));
        sla.reschedule("higher", defaults().stage("breach", ofMinutes(100)));
        sla.reschedule("no reminders", defaults().skipStage("remind"));
        advance(ofHours(4));

        assertThat(timeline())
                .containsExactly(
                        "higher breach at 1h40m",
                        "lower remind at 3h30m",
                        "higher breach at 3h40m",
                        "no reminders breach at 4h",
                        "lower remind at 4h30m",
                        "lower breach at 5h");
    }

    @Test
    void whileAnOccurrenceIsInItsHandlerTheTimerStillRuns() {
        SessionTimer nag = hourly();
        List<Object> answers = new CopyOnWriteArrayList<>();
        handler = event -> answers.add(elsewhere(() -> event.occurrence() == 1 ? nag.start("a") : nag.stop("a")));
        nag.start("a");

        advance(ofDays(1));

        assertThat(answers).containsExactly(StartResult.ALREADY_RUNNING, StopResult.FIRING);
    }

    @Test
    void aHandlerThatStopsItsTimerEndsTheRepeats() {
        SessionTimer nag = hourly();
        handler = event -> nag.stop("a");
        nag.start("a");

        advance(ofDays(1));

        assertThat(timeline()).containsExactly("a at 1h");
    }

    @Test
    void afterALateStopTheLaterStartRepeatsFromItsOwnTime() {
        SessionTimer nag = hourly();
        nag.start("a", defaults().sequence(4));
        advance(ofMinutes(30));
        nag.start("a", defaults().sequence(6));
        advance(ofMinutes(130));

        nag.stop("a", 5);
        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 1h", "a at 2h", "a at 2h40m", "a at 3h30m");
        assertThat(occurrences()).containsExactly(1, 2, 2, 3);
    }

    @Test
    void theStatusHasTheOccurrenceAndTheStagesOwnDeadline() {
        SessionTimer sla = sla();
        sla.start("a");

        advance(ofMinutes(150));

        TimerStatus status = sla.status("a").orElseThrow();
        assertThat(status.occurrence()).isEqualTo(3);
        assertThat(status.dueAt()).isEqualTo(at(ofHours(3)));
        assertThat(status.deadlines())
                .containsExactly(entry("remind", at(ofHours(1))), entry("breach", at(ofHours(4))));
    }
}
