package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to an SLA, occurrence k is due when it has used the stage's time and (k - 1) times {@code every}. */
class RepeatsDriftTest extends Contract {

    private static final Duration EVERY = ofHours(1);

    private Random random;
    private SessionTimer sla;
    private Map<String, Duration> afters;
    private volatile boolean snoozed;

    @ParameterizedTest
    @ValueSource(strings = {"", "timers.sla.hours=office"})
    void noHistoryMovesAnOccurrence(String hours) {
        instance(
                "timers.sla.stages-from=start timers.sla.stages[0].name=remind timers.sla.stages[0].after=1h",
                "timers.sla.stages[0].every=1h timers.sla.stages[1].name=breach timers.sla.stages[1].after=4h",
                "timers.sla.stages[1].every=1h retry.max-attempts=1",
                TimeUsedContract.OFFICE + " " + hours);
        sla = timers.timer("sla");
        handler = this::handleAtRandom;
        int checked = 0;
        for (int seed = 0; seed < 60; seed++) {
            random = new Random(seed);
            snoozed = false;
            sla.start("a", newPriority().used(minutesUpTo(400)));
            for (int step = 0; step < 12; step++) {
                actAtRandom();
                checked += checkNextOccurrence(seed) ? 1 : 0;
            }
            sla.stop("a");
        }
        assertThat(checked).isGreaterThan(100);
    }

    private void actAtRandom() {
        switch (random.nextInt(7)) {
            case 0 -> sla.pause("a");
            case 1, 2 -> sla.resume("a");
            case 3 -> sla.reschedule("a", newPriority());
            case 4 -> clock.skip(minutesUpTo(200));
            default -> advance(minutesUpTo(100));
        }
    }

    private void handleAtRandom(SessionTimeoutEvent event) {
        snoozed = false;
        switch (random.nextInt(8)) {
            case 0 -> sla.pause("a");
            case 1 -> sla.reschedule("a", newPriority());
            case 2 -> snoozed = event.snooze(minutesUpTo(90));
            case 3 -> failIf(true);
            default -> {}
        }
    }

    /** Returns false if there is nothing to check, as the timer is due already or has its time from a snooze. */
    private boolean checkNextOccurrence(int seed) {
        TimerStatus status = sla.status("a").orElseThrow();
        if (snoozed || status.remaining().isZero()) {
            return false;
        }
        assertThat(status.used().orElseThrow().plus(status.remaining()))
                .as("seed %d: %s with %s", seed, status, afters)
                .isEqualTo(afters.get(status.stage()).plus(EVERY.multipliedBy(status.occurrence() - 1)));
        return true;
    }

    private StartOptions newPriority() {
        Duration remind = minutesUpTo(180);
        afters = Map.of("remind", remind, "breach", remind.plus(minutesUpTo(180)));
        return defaults().stage("remind", remind).stage("breach", afters.get("breach"));
    }

    private Duration minutesUpTo(int most) {
        return ofMinutes(1 + random.nextInt(most));
    }
}
