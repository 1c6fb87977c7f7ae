package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Backdated starts, and the time that a timer has used. The clock begins on a Tuesday at midnight. */
abstract class TimeUsedContract extends Contract {

    static final String OFFICE =
            "business-hours.office.zone=UTC business-hours.office.open[0]=mon-fri\u00a009:00-17:00";
    private static final String SLA = "timers.sla.stages-from=start timers.sla.stages[0].name=remind "
            + "timers.sla.stages[0].after=3h timers.sla.stages[1].name=breach timers.sla.stages[1].after=4h";
    private static final StartOptions IN_OFFICE = defaults().hours("office");

    private SessionTimer sla(String... settings) {
        instance(SLA, OFFICE, IDLE + " " + String.join(" ", settings));
        return timers.timer("sla");
    }

    @Test
    void aBackdatedStartCountsFromThen() {
        SessionTimer sla = sla();
        sla.start("at", defaults().startedAt(at(ofHours(-1))));
        sla.start("used", defaults().used(ofMinutes(95)));
        sla.start("both", defaults().startedAt(at(ofHours(-1))).used(ofMinutes(100)));

        advance(ofHours(5));

        assertThat(timeline())
                .containsExactly(
                        "both remind at 20m",
                        "both breach at 1h20m",
                        "used remind at 1h25m",
                        "at remind at 2h",
                        "used breach at 2h25m",
                        "at breach at 3h");
    }

    @Test
    void stagesThatHavePassedAreDueAtOnceWithTheirPastDeadlines() {
        SessionTimer sla = sla();
        sla.start("a", defaults().startedAt(at(ofHours(-10))));
        runWhatIsDue();
        sla.start("b", defaults().used(ofHours(6)));
        runWhatIsDue();
        sla.start("c", defaults().startedAt(at(ofHours(-5))).skipStage("remind"));
        runWhatIsDue();

        assertThat(timeline())
                .containsExactly(
                        "a remind at 0s", "a breach at 0s", "b remind at 0s", "b breach at 0s", "c breach at 0s");
        assertThat(each(SessionTimeoutEvent::dueAt))
                .containsExactly(at(ofHours(-7)), at(ofHours(-6)), at(ofHours(-3)), at(ofHours(-2)), at(ofHours(-1)));
        assertThat(each(event -> event.used().orElseThrow().toHours())).containsExactly(10L, 10L, 6L, 6L, 5L);
    }

    @Test
    void aBackdatedStartCountsOpenTimeForwardAndBack() {
        SessionTimer sla = sla();
        clock.skip(ofHours(10));
        sla.start("yesterday", IN_OFFICE.startedAt(at(ofHours(-8))));
        sla.start("last week", IN_OFFICE.used(ofHours(13)));

        assertThat(sla.status("yesterday").orElseThrow().used()).contains(ofHours(2));
        assertThat(sla.status("yesterday").orElseThrow().deadlines())
                .containsExactly(entry("remind", at(ofHours(11))), entry("breach", at(ofHours(12))));
        assertThat(sla.status("last week").orElseThrow().deadlines())
                .containsExactly(
                        entry("remind", Instant.parse("2029-12-28T16:00:00Z")),
                        entry("breach", Instant.parse("2029-12-31T09:00:00Z")));
    }

    @Test
    void countedFromThePreviousStageOnlyTheFirstIsBackdated() {
        sla();
        timers.timer("idle").start("a", defaults().startedAt(at(ofHours(-1))));

        assertThat(timers.timer("idle").status("a"))
                .contains(new TimerStatus(TimerStatus.State.PENDING, "warn", at(ofMinutes(-57)), Duration.ZERO, 0));
        advance(ofHours(1));
        assertThat(timeline()).containsExactly("a warn at 0s", "a close at 2m");
    }

    @Test
    void aTimerThatIsRebuiltFromItsStatusHasTheSameDeadlines() {
        SessionTimer sla = sla();
        clock.skip(ofHours(14));
        sla.start("lost", IN_OFFICE);
        advance(ofMinutes(50));
        sla.pause("lost");
        advance(ofMinutes(25));
        sla.resume("lost");
        advance(ofMinutes(10));
        Instant toldAt = clock.instant();
        TimerStatus told = sla.status("lost").orElseThrow();
        advance(ofHours(9));

        sla.start("rebuilt", IN_OFFICE.startedAt(toldAt).used(told.used().orElseThrow()));

        assertThat(told.used()).contains(ofHours(1));
        assertThat(told.deadlines())
                .containsExactly(
                        entry("remind", at(ofMinutes(33 * 60 + 25))), entry("breach", at(ofMinutes(34 * 60 + 25))));
        assertThat(sla.status("rebuilt")).isEqualTo(sla.status("lost"));
    }

    @Test
    void countedFromThePreviousStageATimerIsRebuiltFromItsDeadline() {
        sla();
        SessionTimer idle = timers.timer("idle");
        clock.skip(ofHours(10));
        idle.start("lost", IN_OFFICE);
        advance(ofMinutes(4));
        Instant toldAt = clock.instant();
        TimerStatus told = idle.status("lost").orElseThrow();
        advance(Duration.ofSeconds(30));

        idle.start(
                "rebuilt",
                IN_OFFICE
                        .startedAt(toldAt)
                        .used(told.used().orElseThrow())
                        .skipStage("warn")
                        .deadline(told.dueAt()));

        assertThat(told.deadlines()).containsExactly(entry("close", at(ofMinutes(10 * 60 + 5))));
        assertThat(idle.status("rebuilt")).isEqualTo(idle.status("lost"));
    }

    @Test
    void whilePausedTimeUsedStandsStillAndDeadlinesAreThoseOfAResume() {
        SessionTimer sla = sla();
        clock.skip(ofHours(9));
        sla.start("a", IN_OFFICE);
        advance(ofHours(1));
        sla.pause("a");
        advance(ofMinutes(270));

        TimerStatus paused = sla.status("a").orElseThrow();
        sla.resume("a");

        assertThat(paused.used()).contains(ofHours(1));
        assertThat(paused.deadlines())
                .containsExactly(entry("remind", at(ofMinutes(990))), entry("breach", at(ofMinutes(33 * 60 + 30))))
                .isEqualTo(sla.status("a").orElseThrow().deadlines());
    }

    @Test
    void aBackdatedRestartOfAPausedTimerCountsUpToThePause() {
        SessionTimer sla = sla();
        sla.start("a");
        sla.pause("a");
        advance(ofHours(1));

        sla.start("a", defaults().restart().startedAt(at(ofHours(-2))));

        assertThat(sla.status("a").orElseThrow().used()).contains(ofHours(2));
        assertThat(sla.status("a").orElseThrow().remaining()).isEqualTo(ofHours(1));
    }

    @Test
    void theLifetimeCountsFromABackdatedStart() {
        sla("timers.idle.max-lifetime=10m");
        SessionTimer idle = timers.timer("idle");
        idle.start("a", defaults().startedAt(at(ofMinutes(-2))));

        idle.start("a", defaults().restart().timeout(ofHours(1)));

        assertThat(idle.status("a").orElseThrow().dueAt()).isEqualTo(at(ofMinutes(8)));
    }

    @Test
    void aTimerWithHoursCountsItsTimeThroughItsStages() {
        sla();
        clock.skip(ofHours(17).minusMinutes(1));
        timers.timer("idle").start("a", IN_OFFICE);

        advance(ofDays(1));

        assertThat(each(SessionTimeoutEvent::used))
                .containsExactly(Optional.of(ofMinutes(3)), Optional.of(ofMinutes(5)));
        assertThat(each(event -> event.deadlines().keySet().toString())).containsExactly("[warn]", "[close]");
    }

    @Test
    void aStopTellsTheTimeUsed() {
        SessionTimer sla = sla();
        clock.skip(ofHours(16));
        List.of("running", "paused", "async")
                .forEach(id -> sla.start(id, IN_OFFICE.sequence(5).payload("ticket")));
        timers.timer("idle").start("running", ofDays(9));
        advance(ofMinutes(20));
        sla.pause("paused");
        advance(ofHours(17));

        SessionChange.Result stale =
                timers.change("running").stop("sla").sequence(4).apply();
        SessionChange.Result running =
                timers.change("running").stopAll().start("sla").sequence(6).apply();

        assertThat(stale.used("sla")).isEmpty();
        assertThat(running.stops()).containsEntry("sla", StopResult.STOPPED).containsEntry("idle", StopResult.STOPPED);
        assertThat(running.starts()).containsExactly(entry("sla", StartResult.STARTED));
        assertThat(running.used()).containsExactly(entry("sla", ofMinutes(80)));
        assertThat(timers.change("paused").stop("sla").apply().used("sla")).contains(ofMinutes(20));
        assertThat(timers.change("async")
                        .stop("sla")
                        .applyAsync()
                        .toCompletableFuture()
                        .join()
                        .used("sla"))
                .contains(ofMinutes(80));
        assertThat(timers.change("absent").stop("sla").apply().used("sla")).isEmpty();
    }

    @Test
    void anEventHasTheDeadlinesThatAreToCome() {
        sla().start("a");

        advance(ofHours(3));

        assertThat(heard.get(0).event().deadlines())
                .containsExactly(entry("remind", at(ofHours(3))), entry("breach", at(ofHours(4))));
    }

    @Test
    void whatCannotBeMeantIsRefused() {
        SessionTimer sla = sla();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sla.start("a", defaults().startedAt(at(ofSeconds(1)))))
                .withMessageContaining("must not be in the future");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sla.start("a", defaults().startedAt(Instant.MIN)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sla.start("a", defaults().used(ofMinutes(-1))));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sla.reschedule("a", defaults().used(ofMinutes(1))))
                .withMessageContaining("restart()");
        assertThat(sla.status("a")).isEmpty();
    }
}
