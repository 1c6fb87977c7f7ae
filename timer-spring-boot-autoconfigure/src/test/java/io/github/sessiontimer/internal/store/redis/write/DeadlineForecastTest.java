package io.github.sessiontimer.internal.store.redis.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.Micros;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeadlineForecastTest {

    private static final long MONDAY = Micros.of(Instant.parse("2030-01-07T00:00:00Z"));
    private static final int SECOND = 1_000_000;

    private final Random random = new Random(1);

    @Test
    void whereItCoversAMomentItIsExactHoweverOftenTheCalendarOpensAndCloses() {
        BusinessHours.Builder builder = BusinessHours.in(ZoneOffset.UTC);
        for (int second = 0; second < 600; second += 1 + random.nextInt(8)) {
            LocalTime opens = LocalTime.ofSecondOfDay(second);
            second += 1 + random.nextInt(12);
            builder.open(DayOfWeek.MONDAY, opens, LocalTime.ofSecondOfDay(second));
        }
        BusinessHours calendar = builder.build();

        int covered = 0;
        for (int i = 0; i < 20_000; i++) {
            long guess = MONDAY + random.nextInt(500) * (long) SECOND;
            long now = guess + random.nextInt(6 * SECOND) - 3 * SECOND;
            long span = random.nextInt(30) * (long) SECOND;
            OptionalLong due = forecast(calendar, guess, span, now);
            if (due.isPresent()) {
                covered++;
                assertThat(Micros.toInstant(due.getAsLong()))
                        .isEqualTo(calendar.plus(Micros.toInstant(now), Micros.toDuration(span)));
            }
        }
        assertThat(covered).isGreaterThan(1000);
    }

    @Test
    void itCoversAStartInOrOutsideOfficeHoursWithAClockThatIsASecondOff() {
        BusinessHours office = BusinessHours.in(ZoneOffset.UTC)
                .open(DayOfWeek.MONDAY, LocalTime.of(9, 0), LocalTime.of(17, 0))
                .build();
        for (int minute = 1; minute < 24 * 60; minute += 10) {
            long now = MONDAY + minute * 60L * SECOND;
            assertThat(forecast(office, now + SECOND, 4 * 3600L * SECOND, now)).isPresent();
        }
    }

    private static OptionalLong forecast(BusinessHours calendar, long guess, long span, long now) {
        long from = DeadlineForecast.from(guess);
        long dueAt = Micros.of(calendar.plus(Micros.toInstant(from), Micros.toDuration(span)));
        DeadlineForecast forecast = DeadlineForecast.of(calendar, from, span, dueAt);
        return forecast == null || now < from || now > forecast.until()
                ? OptionalLong.empty()
                : OptionalLong.of(forecast.movesWithClock() ? dueAt + now - from : dueAt);
    }
}
