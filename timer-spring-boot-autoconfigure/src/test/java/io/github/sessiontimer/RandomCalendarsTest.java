package io.github.sessiontimer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded calendars whose spans, closed dates, special hours and starts crowd around a change of the clocks or a new year. */
class RandomCalendarsTest {

    private static final Duration QUARTER = Duration.ofMinutes(15);

    static Stream<ZoneId> zones() {
        return Stream.of(
                        "Europe/Berlin",
                        "America/Havana", // Changes at midnight, and repeats the day's first hour.
                        "America/Santiago", // Changes at midnight, and repeats the day's last hour.
                        "Asia/Beirut",
                        "Australia/Lord_Howe", // Changes by half an hour.
                        "Antarctica/Troll", // Changes by two hours.
                        "Africa/Casablanca", // Changes on dates that follow no yearly rule.
                        "Pacific/Chatham",
                        "Pacific/Apia", // Skipped 2011-12-30.
                        "Asia/Kathmandu",
                        "UTC")
                .map(ZoneId::of);
    }

    @ParameterizedTest
    @MethodSource("zones")
    void betweenUndoesPlusAndEveryDeadlineIsInOpenTime(ZoneId zone) {
        Random random = new Random(zone.getId().hashCode());
        for (int round = 0; round < 2000; round++) {
            Case example = Case.random(zone, random);
            BusinessHours hours = example.calendar();
            boolean onBoundaries = random.nextBoolean();
            Instant from = example.from().plusNanos(onBoundaries ? 0 : random.nextLong(QUARTER.toNanos()));
            Duration openTime = QUARTER.multipliedBy(random.nextInt(1 << random.nextInt(14)))
                    .plusNanos(onBoundaries ? 0 : random.nextLong(QUARTER.toNanos()));

            Instant deadline = hours.plus(from, openTime);

            String description = "%s from %s plus %s".formatted(hours, from, openTime);
            assertThat(hours.between(from, deadline)).as(description).isEqualTo(openTime);
            assertThat(example.isOpen(deadline)).as(description).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("zones")
    void betweenAgreesWithLookingAtTheClockEveryQuarterOfAnHour(ZoneId zone) {
        Random random = new Random(zone.getId().hashCode());
        for (int round = 0; round < 200; round++) {
            Case example = Case.random(zone, random);
            Instant to = example.from().plus(QUARTER.multipliedBy(random.nextInt(1000)));

            long openQuarters = Stream.iterate(example.from(), to::isAfter, time -> time.plus(QUARTER))
                    .filter(example::isOpen)
                    .count();

            assertThat(example.calendar().between(example.from(), to))
                    .as("%s to %s", example, to)
                    .isEqualTo(QUARTER.multipliedBy(openQuarters));
        }
    }

    private record Shift(DayOfWeek day, LocalTime from, LocalTime to) {

        boolean covers(LocalDateTime clock) {
            boolean begun = clock.getDayOfWeek() == day && !clock.toLocalTime().isBefore(from);
            boolean beforeEnd = clock.toLocalTime().isBefore(to);
            return to.isAfter(from) ? begun && beforeEnd : begun || (clock.getDayOfWeek() == day.plus(1) && beforeEnd);
        }
    }

    private record Case(
            ZoneId zone,
            List<Shift> shifts,
            Set<LocalDate> closed,
            Map<LocalDate, Shift> special,
            boolean yearly,
            Instant from) {

        static Case random(ZoneId zone, Random random) {
            Instant someDay = Instant.parse("2011-10-01T00:00:00Z").plus(Duration.ofDays(30L * random.nextInt(300)));
            ZoneOffsetTransition next = zone.getRules().nextTransition(someDay);
            Instant change = next == null || random.nextInt(4) == 0
                    ? someDay.atZone(zone)
                            .withDayOfYear(1)
                            .truncatedTo(ChronoUnit.DAYS)
                            .toInstant()
                    : next.getInstant();
            LocalDateTime clock = LocalDateTime.ofInstant(change, zone);

            List<Shift> shifts = new ArrayList<>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                LocalDateTime opens = clock.plus(quarters(random, random.nextBoolean() ? 10 : 400));
                Duration length = QUARTER.multipliedBy(1 + random.nextInt(random.nextBoolean() ? 8 : 95));
                shifts.add(new Shift(
                        opens.getDayOfWeek(),
                        opens.toLocalTime(),
                        opens.toLocalTime().plus(length)));
            }
            Set<LocalDate> closed = new HashSet<>();
            for (int i = random.nextInt(6); i > 0; i--) {
                closed.add(clock.toLocalDate().plusDays(random.nextInt(-3, 9)));
            }
            Map<LocalDate, Shift> special = new HashMap<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                LocalDate date = clock.toLocalDate().plusDays(random.nextInt(-3, 9));
                LocalTime opens = LocalTime.MIDNIGHT.plus(quarters(random, 48));
                special.put(
                        date,
                        new Shift(
                                date.getDayOfWeek(), opens, opens.plus(QUARTER.multipliedBy(1 + random.nextInt(95)))));
            }
            return new Case(
                    zone,
                    shifts,
                    closed,
                    special,
                    random.nextBoolean(),
                    change.plus(quarters(random, random.nextBoolean() ? 10 : 400)));
        }

        private static Duration quarters(Random random, int mostEitherWay) {
            return QUARTER.multipliedBy(random.nextInt(-mostEitherWay, mostEitherWay));
        }

        BusinessHours calendar() {
            BusinessHours.Builder builder = BusinessHours.in(zone);
            shifts.forEach(shift -> builder.open(shift.day(), shift.from(), shift.to()));
            if (yearly) {
                closed.forEach(date -> builder.closed(MonthDay.from(date)));
            } else {
                closed.forEach(builder::closed);
            }
            special.forEach((date, shift) -> builder.special(date, shift.from(), shift.to()));
            return builder.build();
        }

        boolean isOpen(Instant instant) {
            LocalDateTime clock = LocalDateTime.ofInstant(instant, zone);
            LocalDate today = clock.toLocalDate();
            if (Stream.of(today, today.minusDays(1))
                    .anyMatch(date ->
                            special.containsKey(date) && special.get(date).covers(clock))) {
                return true;
            }
            boolean isClosed = closed.stream()
                    .anyMatch(date -> yearly ? MonthDay.from(date).equals(MonthDay.from(today)) : date.equals(today));
            return !isClosed && !special.containsKey(today) && shifts.stream().anyMatch(shift -> shift.covers(clock));
        }
    }
}
