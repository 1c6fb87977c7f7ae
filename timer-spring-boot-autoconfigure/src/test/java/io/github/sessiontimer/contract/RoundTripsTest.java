package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the scripts that each call takes on Redis when nothing contends with it. */
@Tag("store")
class RoundTripsTest {

    private final VirtualClock clock = new VirtualClock();
    private final AtomicInteger scripts = new AtomicInteger();

    // The proxy reads the clock once for each script.
    private final Backend backend = Backend.onRedis(() -> {
        scripts.incrementAndGet();
        return clock.instant();
    });

    private Instance instance;

    @AfterEach
    void close() {
        instance.close();
        backend.close();
    }

    @ParameterizedTest
    @CsvSource({"plain, false", "rich, false", "hours, false", "hours, true", "sla, true"})
    void aStartOrStopTakesOneScriptAndAPauseResumeOrRescheduleAtMostTwo(String kind, boolean resolved) {
        BusinessHoursResolver resolver = name -> BusinessHours.in(ZoneOffset.UTC)
                .open(DayOfWeek.TUESDAY, LocalTime.of(9, 0), LocalTime.of(17, 0))
                .build();
        String settings = "namespace=" + UUID.randomUUID() + " business-hours.office.zone=UTC "
                + Contract.IDLE.replace("2m", "4m") + (kind.equals("sla") ? " timers.idle.stages-from=start" : "")
                + (kind.equals("plain") ? "" : " keep-history=1h");
        instance = new Instance(
                backend,
                clock,
                resolved ? resolver : new Object(),
                Stream.concat(Stream.of(settings.split(" ")), Stream.of("business-hours.office.open=tue 09:00-17:00")));
        SessionTimerService timers = instance.timers();
        String name = kind.equals("plain") ? "default" : "idle";
        SessionTimer timer = timers.timer(name);
        StartOptions rich = defaults().group("acme").payload("x".repeat(200));
        StartOptions options = kind.equals("plain") ? defaults() : kind.equals("rich") ? rich : rich.hours("office");
        clock.skip(ofHours(10));
        // Connects, loads the script, and learns Redis's time.
        timer.start("first", options);

        assertThat(scriptsOf(() -> timer.start("a", options))).as("start").isOne();
        assertThat(scriptsOf(() -> timer.start("a", options)))
                .as("second start")
                .isOne();
        assertThat(scriptsOf(() -> timer.start("a", options.restart())))
                .as("restart")
                .isOne();
        assertThat(scriptsOf(() -> timer.stop("a"))).as("stop").isOne();
        assertThat(scriptsOf(() -> timer.stop("a", 1))).as("numbered stop").isOne();
        assertThat(scriptsOf(() -> timer.start("a", options.sequence(2))))
                .as("numbered start")
                .isOne();
        assertThat(scriptsOf(() -> timers.change("a")
                        .stopAll()
                        .start(name, options)
                        .sequence(3)
                        .apply()))
                .as("change")
                .isOne();
        assertThat(scriptsOf(() -> assertThat(timer.pause("a")).isTrue()))
                .as("pause")
                .isBetween(1, 2);
        assertThat(scriptsOf(() -> assertThat(timer.resume("a")).isTrue()))
                .as("resume")
                .isBetween(1, 2);
        assertThat(scriptsOf(
                        () -> assertThat(timer.reschedule("a", ofMinutes(2))).isTrue()))
                .as("reschedule")
                .isBetween(1, 2);
        assertThat(scriptsOf(() -> timer.stop("a", 4)))
                .as("stop after all that")
                .isOne();
    }

    private int scriptsOf(Runnable call) {
        clock.skip(Duration.ofMillis(1));
        scripts.set(0);
        call.run();
        return scripts.get();
    }
}
