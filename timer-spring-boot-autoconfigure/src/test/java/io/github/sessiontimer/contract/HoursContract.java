package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.THURSDAY;
import static java.time.DayOfWeek.TUESDAY;
import static java.time.DayOfWeek.WEDNESDAY;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.testing.Wait;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.event.EventListener;

/** Timers that count only open time. The clock begins on a Tuesday, and the office is open from 9 to 17 on weekdays. */
abstract class HoursContract extends Contract {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final StartOptions IN_OFFICE = defaults().hours("office");

    private final Map<String, BusinessHours> calendars = new ConcurrentHashMap<>(Map.of("office", office().build()));
    private final Set<String> resolverThreads = ConcurrentHashMap.newKeySet();

    private volatile Runnable whileResolving = () -> {};

    final class Desk implements BusinessHoursResolver {
        @EventListener
        void on(SessionTimeoutEvent event) throws Exception {
            hear(event, this);
        }

        @Override
        public BusinessHours resolve(String name) {
            resolverThreads.add(Thread.currentThread().getName());
            whileResolving.run();
            return calendars.get(name);
        }
    }

    private static BusinessHours.Builder office() {
        BusinessHours.Builder office = BusinessHours.in(BERLIN);
        List.of(MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY)
                .forEach(day -> office.open(day, LocalTime.of(9, 0), LocalTime.of(17, 0)));
        return office;
    }

    private static Instant on(DayOfWeek day, String time) {
        LocalDate date = LocalDate.ofInstant(VirtualClock.ORIGIN, BERLIN).with(TemporalAdjusters.next(day));
        return date.atTime(LocalTime.parse(time)).atZone(BERLIN).toInstant();
    }

    private void advanceTo(DayOfWeek day, String time) {
        advance(Duration.between(clock.instant(), on(day, time)));
    }

    private List<Instant> deliveries() {
        return heard.stream().map(each -> at(each.at())).toList();
    }

    @Test
    void aPauseKeepsOpenTimeSoTheTicketBreachesOnMonday() {
        instanceWith(new Desk(), "timers.sla.timeout=8h timers.sla.hours=office");
        SessionTimer sla = timers.timer("sla");
        advanceTo(FRIDAY, "12:00");
        sla.start("ticket");
        assertThat(sla.status("ticket").orElseThrow())
                .extracting(TimerStatus::state, TimerStatus::dueAt, TimerStatus::remaining)
                .containsExactly(State.PENDING, on(MONDAY, "12:00"), ofHours(8));
        advanceTo(FRIDAY, "15:30");
        sla.pause("ticket");
        advanceTo(SATURDAY, "20:00");
        assertThat(sla.status("ticket").orElseThrow())
                .extracting(TimerStatus::state, TimerStatus::dueAt, TimerStatus::remaining)
                .containsExactly(State.PAUSED, on(MONDAY, "13:30"), ofMinutes(270));
        advanceTo(MONDAY, "09:00");

        sla.resume("ticket");
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(MONDAY, "13:30"));
    }

    @Test
    void stagesAndSnoozesAreOpenTimeButRetriesAndGivenDeadlinesAreNot() {
        instanceWith(new Desk(), IDLE, "retry.backoff=5m");
        handler = event -> {
            failIf(heard.size() == 1);
            if (heard.size() == 2) {
                event.snooze(ofHours(1));
            }
        };
        timers.timer("idle")
                .start("a", IN_OFFICE.deadline(on(THURSDAY, "22:00")).stage("close", ofHours(7)));

        advance(ofDays(9));

        assertThat(deliveries())
                .containsExactly(
                        on(THURSDAY, "22:00"), on(THURSDAY, "22:05"), on(FRIDAY, "10:00"), on(MONDAY, "09:00"));
    }

    @Test
    void anSlaCountsOpenTimeFromTheStartLessPausesAndGivesUpInOpenTime() {
        instanceWith(new Desk(), IDLE.replace("2m", "4m"), "timers.idle.stages-from=start retry.backoff=10h");
        SessionTimer sla = timers.timer("idle");
        handler = event -> failIf(event.stage().equals("warn"));
        advanceTo(WEDNESDAY, "16:00");
        sla.start("a", IN_OFFICE.stage("warn", ofHours(20)).stage("close", ofHours(30)));
        advanceTo(THURSDAY, "10:00");
        sla.pause("a");
        advanceTo(THURSDAY, "12:00");
        timers.change("a")
                .resume("idle")
                .reschedule("idle", defaults().stage("warn", ofHours(6)).stage("close", ofHours(8)))
                .apply();

        advance(ofDays(9));

        assertThat(deliveries()).containsExactly(on(THURSDAY, "16:00"), on(FRIDAY, "02:00"), on(FRIDAY, "10:00"));
    }

    @Test
    void anEditLeavesADeadlineAloneUntilItIsRescheduled() {
        instanceWith(new Desk());
        advanceTo(THURSDAY, "15:00");
        startAll(timers, List.of("left", "moved", "shortened"), IN_OFFICE.timeout(ofHours(4)));
        calendars.put(
                "office",
                office().closed(LocalDate.ofInstant(on(FRIDAY, "12:00"), BERLIN))
                        .build());
        advanceTo(THURSDAY, "16:00");

        timers.reschedule("moved", IN_OFFICE);
        timers.reschedule("shortened", ofHours(2));
        advance(ofDays(7));

        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactly("left", "shortened", "moved");
        assertThat(deliveries()).containsExactly(on(FRIDAY, "11:00"), on(MONDAY, "10:00"), on(MONDAY, "11:00"));
    }

    @Test
    void theLifetimeIsNotOpenTimeAndFireNowIgnoresTheHours() {
        instanceWith(new Desk(), "max-lifetime=20h");
        advanceTo(FRIDAY, "16:00");
        startAll(timers, List.of("cut", "fired"), IN_OFFICE.timeout(ofHours(4)));
        timers.pause("cut");
        advanceTo(FRIDAY, "18:00");

        timers.resume("cut");
        timers.fireNow("fired");
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(FRIDAY, "18:00"), on(SATURDAY, "14:00"));
    }

    @Test
    void aCalendarThatHasGoneFailsTheStageWithAReasonAndNeverFallsBackToAllTime() {
        instanceWith(new Desk(), IDLE.replace("2m", "4m"), "retry.max-attempts=2 timers.idle.stages-from=start");
        SessionTimer idle = timers.timer("idle");
        idle.start("a", IN_OFFICE);
        advance(ofMinutes(1));
        BusinessHours office = calendars.remove("office");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> idle.start("b", IN_OFFICE))
                .withMessageContaining("'office'");
        assertThatThrownBy(() -> idle.pause("a"))
                .isInstanceOf(SessionTimerException.class)
                .hasMessageContaining("'office'");

        advanceTo(WEDNESDAY, "12:00");

        assertThat(each(SessionTimeoutEvent::stage)).containsExactly("warn");
        assertThat(admin.deadLetters("idle", 0))
                .singleElement()
                .extracting(DeadLetter::error)
                .asString()
                .contains("'office'");
        calendars.put("office", office);
        admin.replay("idle", "a");
        advance(ofHours(1));
        assertThat(each(SessionTimeoutEvent::stage)).containsExactly("warn", "close");
    }

    /** As at opening time. Claims that ran far ahead of the resolver would be refused by it, and use up their attempts. */
    @ParameterizedTest
    @CsvSource({"fire, close", "postpone, warn"})
    void aBacklogIsNotClaimedFarAheadOfASlowResolver(String overdueAction, String nextStage) {
        Instance instance = instanceWith(new Desk(), IDLE, "lease=10m overdue.action=" + overdueAction);
        TimerDefinition idle = instance.definition("idle");
        advanceTo(WEDNESDAY, "10:00");
        startAll(timers.timer("idle"), sessions(10_000), IN_OFFICE);
        clock.skip(ofHours(1));
        LongSupplier claimed = () -> instance.store().counts(idle).join().firing();
        AtomicLong claimedAtFirstAnswer = new AtomicLong();
        whileResolving = () -> {
            whileResolving = () -> {};
            Wait.until("the claims have run ahead", () -> claimed.getAsLong() >= 5000);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(300));
            claimedAtFirstAnswer.set(claimed.getAsLong());
        };

        runWhatIsDue();

        // Settlements that are on their way to the store do not wait for the calendar yet.
        assertThat(claimedAtFirstAnswer).hasValueBetween(5000, 9500);
        assertThat(instance.store().counts(idle).join().pending()).isEqualTo(10_000);
        assertThat(admin.list(TimerQuery.of("idle")).entries())
                .isNotEmpty()
                .allMatch(entry -> entry.status().stage().equals(nextStage)
                        && entry.status().dueAt().isAfter(clock.instant()));
    }

    @Test
    void aMissedRepeatIsPassedOverAfterTheClockHasGoneBackToTheDayBeforeTheStart() {
        instanceWith(new Desk(), "timers.nag.timeout=1h timers.nag.every=20m timers.nag.hours=office");
        SessionTimer nag = timers.timer("nag");
        advanceTo(THURSDAY, "10:00");
        nag.start("a");
        clock.skip(ofHours(-18));
        nag.fireNow("a");
        runWhatIsDue();

        clock.skip(ofMinutes(50));
        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::dueAt)).containsExactly(on(WEDNESDAY, "16:00"), on(WEDNESDAY, "16:40"));
    }

    @Test
    void hoursThatAreChangedDuringAHandlerCountForTheNextStage() {
        instanceWith(new Desk(), IDLE);
        calendars.put(
                "weekend",
                BusinessHours.in(BERLIN)
                        .open(SATURDAY, LocalTime.of(10, 0), LocalTime.NOON)
                        .build());
        SessionTimer idle = timers.timer("idle");
        handler = event -> idle.reschedule("a", defaults().hours("weekend"));
        advanceTo(FRIDAY, "12:00");
        idle.start("a", IN_OFFICE);
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(FRIDAY, "12:03"), on(SATURDAY, "10:02"));
    }

    @Test
    void aChangeThatCannotResolveACalendarHasNoEffectAtAll() {
        instanceWith(new Desk(), IDLE);
        timers.start("a", IN_OFFICE);
        advance(ofMinutes(1));
        calendars.clear();

        assertThatThrownBy(
                        () -> timers.change("a").start("idle").pause("default").apply())
                .isInstanceOf(SessionTimerException.class);

        assertThat(timers.timer("idle").status("a")).isEmpty();
    }

    @Test
    void asynchronousCallsKeepTheirOrderAndResolveOnNeitherTheCallersThreadNorOneOfRedis() {
        instanceWith(new Desk(), IDLE);
        advanceTo(FRIDAY, "16:00");
        var idle = timers.timer("idle").async();
        List<CompletableFuture<Object>> calls = new ArrayList<>();
        for (String id : List.of("stopped", "running")) {
            List.of(idle.start(id, IN_OFFICE), idle.pause(id), idle.reschedule(id, ofHours(2)), idle.resume(id))
                    .forEach(call ->
                            calls.add(call.<Object>thenApply(result -> result).toCompletableFuture()));
        }
        var stop = idle.stop("stopped").toCompletableFuture();
        var late = idle.fireNow("stopped").toCompletableFuture();
        var status = idle.status("running").toCompletableFuture();

        assertThat(joinAll(calls)).containsOnly(StartResult.STARTED, true);
        assertThat(stop.join()).isEqualTo(StopResult.STOPPED);
        assertThat(late.join()).isFalse();
        assertThat(status.join().orElseThrow().remaining()).isEqualTo(ofHours(2));
        assertThatThrownBy(idle.start("b", defaults().hours("nowhere")).toCompletableFuture()::join)
                .hasCauseInstanceOf(IllegalArgumentException.class);
        advance(ofDays(7));
        assertThat(deliveries()).containsExactly(on(MONDAY, "10:00"), on(MONDAY, "10:02"));
        assertThat(resolverThreads).allMatch(name -> name.matches("session-timer-resolver-.*"));
    }

    @Test
    void aStageThatWasHandledWithoutTheNextOnesCalendarGoesOnOnceThatIsKnown() {
        instanceWith(new Desk(), IDLE);
        advanceTo(WEDNESDAY, "10:00");
        timers.timer("idle").start("a", IN_OFFICE.stage("close", ofHours(1)));
        BusinessHours office = calendars.remove("office");
        advanceTo(WEDNESDAY, "10:04");
        assertThat(timers.timer("idle").status("a").orElseThrow().state()).isEqualTo(State.RETRYING);

        calendars.put("office", office);
        advance(ofHours(2));

        assertThat(each(SessionTimeoutEvent::stage)).containsExactly("warn", "close");
        assertThat(admin.deadLetters("idle", 0)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"previous", "start"})
    void aPauseAfterAnEditKeepsTheStagesLengthLessTheOpenTimeUsed(String stagesFrom) {
        instanceWith(new Desk(), "timers.sla.timeout=4h timers.sla.hours=office timers.sla.stages-from=" + stagesFrom);
        SessionTimer sla = timers.timer("sla");
        advanceTo(WEDNESDAY, "16:00");
        sla.start("a");
        calendars.put(
                "office",
                office().closed(LocalDate.ofInstant(on(THURSDAY, "12:00"), BERLIN))
                        .build());

        advanceTo(WEDNESDAY, "16:30");
        sla.pause("a");
        advanceTo(WEDNESDAY, "16:31");
        sla.resume("a");
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(FRIDAY, "12:01"));
    }

    @ParameterizedTest
    @CsvSource({"previous", "start"})
    void aChangeOfCalendarKeepsASnooze(String stagesFrom) {
        instanceWith(new Desk(), "timers.sla.timeout=1h timers.sla.hours=office timers.sla.stages-from=" + stagesFrom);
        calendars.put(
                "longer",
                office().open(WEDNESDAY, LocalTime.of(17, 0), LocalTime.of(23, 0))
                        .build());
        SessionTimer sla = timers.timer("sla");
        handler = event -> {
            if (heard.size() == 1) {
                event.snooze(ofHours(8));
            }
        };
        advanceTo(WEDNESDAY, "09:00");
        sla.start("a");
        advanceTo(WEDNESDAY, "11:00");

        assertThat(sla.reschedule("a", defaults().hours("longer"))).isTrue();
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(WEDNESDAY, "10:00"), on(THURSDAY, "10:00"));
    }

    @Test
    void aLateStopThatEndsAPauseCountsWhatIsLeftInOpenTime() {
        instanceWith(new Desk(), "timeout=4h");
        advanceTo(WEDNESDAY, "16:00");
        timers.start("a", IN_OFFICE.sequence(7));
        timers.change("a").pause("default").sequence(5).apply();

        timers.stop("a", 6);
        advance(ofDays(7));

        assertThat(deliveries()).containsExactly(on(THURSDAY, "12:00"));
    }
}
