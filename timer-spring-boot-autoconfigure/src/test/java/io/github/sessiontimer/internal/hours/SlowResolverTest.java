package io.github.sessiontimer.internal.hours;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.Runners;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowResolverTest {

    private static final BusinessHours TOKYO = mondaysIn("Asia/Tokyo");
    private static final BusinessHours LIMA = mondaysIn("America/Lima");

    private final CompletableFuture<Boolean> release = new CompletableFuture<>();
    private final AtomicInteger slowCalls = new AtomicInteger();
    private final AtomicInteger threads = new AtomicInteger();
    private final List<Calendars> made = new ArrayList<>();

    private volatile BusinessHours saved = TOKYO;

    private static BusinessHours mondaysIn(String zone) {
        return BusinessHours.in(ZoneId.of(zone))
                .open(DayOfWeek.MONDAY, LocalTime.MIDNIGHT, LocalTime.NOON)
                .build();
    }

    private BusinessHours resolve(String name) {
        BusinessHours read = saved;
        if (name.startsWith("slow")) {
            int call = slowCalls.incrementAndGet();
            if (call == 1 || !name.equals("slow once")) {
                release.join();
            }
        }
        if (name.equals("broken")) {
            throw new NoClassDefFoundError("tenants");
        }
        return read;
    }

    private Calendars calendars(Duration commandTimeout) {
        Calendars calendars = new Calendars(Map.of(), () -> List.of(this::resolve), commandTimeout, task -> {
            threads.incrementAndGet();
            return new Thread(task);
        });
        made.add(calendars);
        return calendars;
    }

    @AfterEach
    void close() {
        release.complete(true);
        made.forEach(Calendars::close);
    }

    @Test
    void aBlockingStartGivesUpOnAResolverThatHangsAndOtherCalendarsGoOn() {
        Runners.inMemory()
                .withPropertyValues("session-timer.command-timeout=1s")
                .withBean(BusinessHoursResolver.class, () -> this::resolve)
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);

                    assertThatThrownBy(() ->
                                    timers.start("a", StartOptions.defaults().hours("slow")))
                            .isInstanceOf(TimerStoreUnavailableException.class)
                            .hasMessageContainingAll("'slow'", "command-timeout", "no effect");

                    assertThat(timers.start("b", StartOptions.defaults().hours("quick")))
                            .isEqualTo(StartResult.STARTED);
                    release.complete(true);
                    assertThat(timers.status("a")).isEmpty();
                });
    }

    @Test
    void lookupsDuringACallShareTheNextOneAndSoSeeAnEdit() {
        Calendars calendars = calendars(ofHours(1));
        var first = calendars.resolve("slow", 0);
        await().until(() -> slowCalls.get() == 1);
        saved = LIMA;
        var later = IntStream.range(0, 1000)
                .mapToObj(i -> calendars.resolve("slow", 0))
                .toList();

        release.complete(true);

        assertThat(first.join()).isSameAs(TOKYO);
        assertThat(later).allMatch(lookup -> lookup.join().equals(LIMA));
        assertThat(slowCalls).hasValue(2);
    }

    @Test
    void aCalendarThatHangsTakesTwoThreadsAndIsThenRefusedAtOnceUntilItAnswers() {
        Calendars calendars = calendars(ofMillis(500));
        await().atMost(ofSeconds(20)).until(() -> calendars.resolve("slow", 0).isCompletedExceptionally());

        assertThat(slowCalls).hasValue(ResolverCalls.MAX_THREADS_PER_NAME);
        await().ignoreException(TimerStoreUnavailableException.class)
                .untilAsserted(() -> assertThat(calendars.require("quick")).isSameAs(TOKYO));
        release.complete(true);
        await().ignoreExceptions().until(() -> calendars.require("slow").equals(TOKYO));
    }

    @Test
    void oneCallThatNeverReturnsDoesNotEndItsCalendar() {
        Calendars calendars = calendars(ofSeconds(2));
        assertThatThrownBy(() -> calendars.require("slow once")).isInstanceOf(TimerStoreUnavailableException.class);

        assertThat(calendars.require("slow once")).isSameAs(TOKYO);
        assertThat(calendars.require("slow once")).isSameAs(TOKYO);
    }

    @Test
    void manyCalendarsThatHangTakeABoundedNumberOfThreads() {
        Calendars calendars = calendars(ofHours(1));
        var lookups = IntStream.range(0, 500)
                .mapToObj(i -> calendars.resolve("slow " + i, 0))
                .toList();

        assertThat(threads).hasValue(ResolverCalls.MAX_THREADS);
        release.complete(true);
        assertThat(lookups).allMatch(lookup -> lookup.join().equals(TOKYO));
    }

    @Test
    void aCalendarWithTooManyLookupsOrBytesIsRefusedAtOnceAndOthersAreNot() {
        Calendars calendars = calendars(ofHours(1));
        var many = IntStream.range(0, ResolverCalls.MAX_LOOKUPS_PER_NAME)
                .mapToObj(i -> calendars.resolve("slow", 0))
                .toList();
        var large = calendars.resolve("slow and large", ResolverCalls.MAX_BYTES_PER_NAME);

        assertThatThrownBy(() -> calendars.require("slow")).hasMessageContainingAll("Too many calls", "'slow'");
        assertThat(calendars.resolve("slow and large", 1)).isCompletedExceptionally();
        assertThat(calendars.resolve("quick", 1).join()).isSameAs(TOKYO);

        release.complete(true);
        many.forEach(CompletableFuture::join);
        large.join();
        assertThat(calendars.require("slow")).isSameAs(TOKYO);
        assertThat(calendars.resolve("slow and large", 1).join()).isSameAs(TOKYO);
    }

    @Test
    void aThreadThatServesAllCalendarsComesBackForASlowAnswer() {
        Calendars calendars = calendars(ofHours(1));
        assertThatThrownBy(() -> calendars.requireStoredSoon("slow", ofHours(1)))
                .isInstanceOf(CalendarPendingException.class);

        release.complete(true);

        await().until(() -> calendars.cached("slow", ofHours(1)) != null);
        assertThat(calendars.requireStoredSoon("slow", ofHours(1))).isSameAs(TOKYO);
        assertThat(slowCalls).hasValue(1);
        assertThat(calendars.cached("slow", Duration.ZERO)).isNull();
    }

    @Test
    void anErrorInTheResolverFailsTheCallWithItsCause() {
        assertThatThrownBy(() -> calendars(ofHours(1)).require("broken"))
                .isExactlyInstanceOf(SessionTimerException.class)
                .hasCauseInstanceOf(NoClassDefFoundError.class);
    }
}
