package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.poll.Claim;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** An SLA that reminds after 3 hours and breaches after 4. */
abstract class StagesFromStartContract extends Contract {

    private static final String SLA = "timers.sla.stages-from=start timers.sla.stages[0].name=remind "
            + "timers.sla.stages[0].after=3h timers.sla.stages[1].name=breach timers.sla.stages[1].after=4h";

    private SessionTimer sla(String... settings) {
        instance(SLA + " " + String.join(" ", settings));
        return timers.timer("sla");
    }

    @Test
    void eachStageCountsFromTheStartLessPauses() {
        SessionTimer sla = sla();
        sla.start("a");
        advance(ofHours(1));
        sla.pause("a");
        advance(ofHours(2));
        sla.resume("a");
        clock.skip(ofMinutes(150));

        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a remind at 5h30m", "a breach at 6h");
    }

    @Test
    void aReminderThatFailsIsNotRetriedPastTheBreach() {
        SessionTimer sla = sla("retry.backoff=25m retry.max-backoff=25m");
        List<Boolean> last = new CopyOnWriteArrayList<>();
        handler = event -> {
            last.add(event.isLastAttempt());
            failIf(event.stage().equals("remind"));
        };
        sla.start("a");

        advance(ofHours(9));

        assertThat(timeline())
                .containsExactly("a remind at 3h", "a remind at 3h25m", "a remind at 3h50m", "a breach at 4h");
        assertThat(last).containsExactly(false, false, true, false);
    }

    @Test
    void afterAnOutageEachStageGetsOneAttemptAndNoRetryIsMade() {
        SessionTimer sla = sla("retry.backoff=5m");
        handler = event -> failIf(event.stage().equals("remind"));
        sla.start("retrying");
        advance(ofHours(3));
        sla.start("waiting");
        clock.skip(ofHours(5));

        runWhatIsDue();

        assertThat(timeline())
                .containsExactlyInAnyOrder(
                        "retrying remind at 3h",
                        "retrying breach at 8h",
                        "waiting remind at 8h",
                        "waiting breach at 8h")
                .containsSubsequence("waiting remind at 8h", "waiting breach at 8h");
    }

    @Test
    void howeverAStageFailsOrSnoozesOnlyTheLastBecomesADeadLetter() {
        SessionTimer sla = sla();
        handler = event -> {
            if (event.sessionId().equals("permanent")) {
                throw new PermanentFailureException("The ticket is gone.");
            } else if (event.stage().equals("remind") && event.sessionId().equals("limited")) {
                throw new RetryAfterException(ofHours(2));
            } else if (event.stage().equals("remind")) {
                event.snooze(ofHours(2));
            }
        };
        startAll(sla, List.of("permanent", "limited", "snoozed"), defaults());

        advance(ofHours(9));

        assertThat(each(event -> event.stage() + " " + event.dueAt()))
                .hasSize(6)
                .containsOnly("remind " + at(ofHours(3)), "breach " + at(ofHours(4)));
        assertThat(admin.deadLetters("sla", 0))
                .extracting(letter -> letter.sessionId() + " " + letter.stage())
                .containsExactly("permanent breach");
    }

    @Test
    void aReminderThatKillsItsInstancesIsGivenUp() {
        Instance instance = instance(SLA, "retry.max-attempts=1");
        timers.timer("sla").start("a");
        clock.skip(ofHours(3));
        Claim claim = claimAndVanish(instance, "sla", "remind");
        instance.store()
                .renew(claim.timer(), 0, List.of(claim.lease()), ofSeconds(1), Lease.Renewal.BEGIN)
                .join();

        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a breach at 4h");
    }

    @Test
    void raisingThePriorityCountsFromTheStartAndCanMakeItDueAtOnce() {
        SessionTimer sla = sla("overdue.action=drop");
        startAll(sla, List.of("urgent", "high"), defaults());
        advance(ofMinutes(90));

        sla.reschedule("urgent", defaults().stage("remind", ofMinutes(30)).stage("breach", ofHours(1)));
        sla.reschedule("high", defaults().stage("breach", ofHours(2)));
        advance(ofHours(9));

        assertThat(timeline())
                .containsExactly(
                        "urgent remind at 1h30m", "urgent breach at 1h30m", "high remind at 2h", "high breach at 2h");
    }

    @Test
    void aStageThatALaterOneBroughtForwardGoesBackWhenThatOneIsPutOffOrSkipped() {
        SessionTimer sla = sla();
        for (String id : List.of("lowered", "skipped")) {
            sla.start(id);
            sla.reschedule(id, defaults().stage("breach", ofHours(1)));
        }
        advance(ofMinutes(30));
        sla.reschedule("lowered", defaults().stage("breach", ofHours(4)));
        sla.reschedule("skipped", defaults().skipStage("breach"));
        advance(ofHours(9));

        assertThat(timeline())
                .containsExactlyInAnyOrder("lowered remind at 3h", "skipped remind at 3h", "lowered breach at 4h");
    }

    @Test
    void theHistorySaysThatARetryWasGivenUpForComingTooLate() {
        SessionTimer sla = sla("keep-history=1d retry.backoff=5m");
        handler = event -> failIf(event.stage().equals("remind"));
        sla.start("a");
        advance(ofHours(3));
        clock.skip(ofHours(2));
        runWhatIsDue();

        List<TimerHistoryEntry> history = admin.history("a");
        assertThat(history).extracting("action").containsExactly("started", "failed", "given_up", "handled");
        assertThat(history.get(2).detail()).contains("the next stage fell due");
    }

    @Test
    void theGroupAndTheListsFollowAFireNowOfAPausedTimerAndAStageThatIsGivenUp() {
        SessionTimer sla = sla("retry.max-attempts=1");
        handler = event -> failIf(event.stage().equals("remind"));
        TimerQuery tenant = TimerQuery.of("sla").group("acme");
        sla.start("a", defaults().group("acme"));
        sla.pause("a");
        sla.reschedule("a", defaults().stage("breach", ofHours(5)));
        assertThat(admin.count(tenant.state(State.PAUSED))).isEqualTo(1);

        sla.fireNow("a");
        runWhatIsDue();

        assertThat(admin.count(tenant.state(State.PAUSED))).isZero();
        assertThat(admin.count(TimerQuery.of("sla").state(State.PAUSED))).isZero();
        assertThat(admin.list(tenant).entries())
                .extracting(TimerEntry::status)
                .extracting("stage", "dueAt")
                .containsExactly(tuple("breach", at(ofHours(5))));
        advance(ofHours(9));
        assertThat(each(event -> event.stage() + " " + event.group().orElse("")))
                .containsExactly("remind acme", "breach acme");
    }

    @Test
    void stagesThatDoNotRiseAreRefused() {
        SessionTimer sla = sla();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sla.start("a", defaults().stage("breach", ofHours(3))))
                .withMessageContainingAll("'remind'", "'breach'");
        assertThatIllegalArgumentException().isThrownBy(() -> sla.start("a", ofHours(5)));
        assertThatThrownBy(() -> instance(SLA.replace("4h", "3h"))).hasStackTraceContaining("stages[1].after");
        assertThat(sla.start("a", defaults().skipStage("remind").timeout(ofHours(1))))
                .isEqualTo(StartResult.STARTED);
    }

    @Test
    void aRescheduleNeitherBringsASnoozedReminderForwardNorFiresItAgain() {
        SessionTimer sla = sla();
        handler = event -> {
            if (event.dueAt().equals(at(ofHours(3)))) {
                event.snooze(ofMinutes(40));
            }
        };
        startAll(sla, List.of("earlier", "overtaken", "moved"), defaults());
        advance(ofMinutes(190));
        heard.clear();

        sla.reschedule("earlier", defaults().stage("remind", ofHours(1)));
        sla.reschedule("overtaken", defaults().stage("breach", ofMinutes(200)));
        sla.reschedule("moved", ofMinutes(5));
        advance(ofHours(9));

        assertThat(timeline())
                .containsExactlyInAnyOrder(
                        "earlier remind at 3h40m",
                        "earlier breach at 4h",
                        "overtaken breach at 3h20m",
                        "moved remind at 3h15m",
                        "moved breach at 4h");
    }
}
