package io.github.sessiontimer;

import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.SUNDAY;
import static java.time.DayOfWeek.TUESDAY;
import static java.time.DayOfWeek.WEDNESDAY;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.LocalTime.MIDNIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessHoursTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final BusinessHours OFFICE = calendar(BERLIN, "mon-fri 09:00-17:00", "2027-01-01");

    @ParameterizedTest
    @CsvFileSource(resources = "business-hours.csv", numLinesToSkip = 3)
    void agreesWithZendesk(ZoneId zone, String open, String closed, Instant from, long seconds, Instant deadline) {
        BusinessHours hours = calendar(zone, open, closed);
        assertThat(hours.plus(from, Duration.ofSeconds(seconds))).isEqualTo(deadline);
        assertThat(hours.between(from, deadline)).hasSeconds(seconds);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            within the day             | 2027-01-04T10:00 | PT4H     | 2027-01-04T14:00
            over a holiday and weekend | 2026-12-31T15:00 | PT4H     | 2027-01-04T11:00
            from before opening        | 2027-01-04T03:00 | PT1M     | 2027-01-04T09:01
            just before closing        | 2027-01-04T16:00 | PT59M59S | 2027-01-04T16:59:59
            exactly at closing         | 2027-01-04T16:00 | PT1H     | 2027-01-05T09:00
            nothing, while open        | 2027-01-04T16:00 | PT0S     | 2027-01-04T16:00
            nothing, while closed      | 2027-01-01T12:00 | PT0S     | 2027-01-04T09:00
            a fraction over closing    | 2027-01-04T16:59:59.75 | PT0.5S | 2027-01-05T09:00:00.25
            a fraction while closed    | 2027-01-04T08:59:59.75 | PT0.5S | 2027-01-04T09:00:00.5
            """)
    void countsOnlyOpenTime(String name, LocalDateTime from, Duration openTime, LocalDateTime expected) {
        assertThat(OFFICE.plus(from.atZone(BERLIN).toInstant(), openTime))
                .isEqualTo(expected.atZone(BERLIN).toInstant());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a short night        | Europe/Berlin       | sat 22:00-06:00 | 2027-03-27 | PT7H
            a long night         | Europe/Berlin       | sat 22:00-06:00 | 2027-10-30 | PT9H
            a skipped span       | Europe/Berlin       | sun 02:00-02:45 | 2027-03-27 | PT0S
            a repeated span      | Europe/Berlin       | sun 02:00-02:45 | 2027-10-30 | PT1H30M
            half an hour forward | Australia/Lord_Howe | sun 00:00-24:00 | 2027-10-02 | PT23H30M
            no midnight          | America/Havana      | sun 00:00-08:00 | 2027-03-13 | PT7H
            two midnights        | America/Havana      | sun 00:00-08:00 | 2027-11-06 | PT9H
            a skipped day        | Pacific/Apia        | fri 09:00-17:00 | 2011-12-29 | PT0S
            """)
    void openTimeIsElapsedTimeWhenTheClocksChange(
            String name, ZoneId zone, String open, LocalDate first, Duration expected) {
        Instant from = first.atStartOfDay(zone).toInstant();
        assertThat(calendar(zone, open, null).between(from, from.plus(ofDays(3))))
                .isEqualTo(expected);
    }

    @Test
    void tenYearsOfOpenTimeAreExactEvenAtAnHourAWeek() {
        Instant from = at("2027-01-06T14:00+01:00");
        Duration tenYears = ofDays(3653);
        LocalDateTime asManyWeeks = LocalDateTime.parse("2027-01-06T14:00").plusWeeks(tenYears.toHours());

        BusinessHours hours = calendar(BERLIN, "wed 14:00-15:00", null);

        assertThat(hours.plus(from, tenYears))
                .isEqualTo(asManyWeeks.atZone(BERLIN).toInstant());
        assertThat(hours.between(from, hours.plus(from, tenYears))).isEqualTo(tenYears);
    }

    @Test
    void aClosedDateCutsANightShiftAtMidnight() {
        BusinessHours hours = calendar(BERLIN, "sun-mon 22:00-06:00", "2027-01-04");
        assertThat(hours.plus(at("2027-01-03T22:00+01:00"), ofHours(3))).isEqualTo(at("2027-01-05T01:00+01:00"));
    }

    @Test
    void itIsOpenAtOpeningTimeAndClosedAtClosingTime() {
        assertThat(OFFICE.isOpen(at("2027-01-04T09:00+01:00"))).isTrue();
        assertThat(OFFICE.isOpen(at("2027-01-04T17:00+01:00"))).isFalse();
        assertThat(OFFICE.isOpen(at("2027-01-01T12:00+01:00"))).isFalse();
    }

    @Test
    void openTimeBackwardsIsNegative() {
        assertThat(OFFICE.between(at("2027-01-05T09:30+01:00"), at("2027-01-04T16:00+01:00")))
                .isEqualTo(ofMinutes(-90));
    }

    @Test
    void calendarsThatAreOpenAtTheSameTimesAreEqual() {
        BusinessHours inParts = BusinessHours.in(BERLIN)
                .open(TUESDAY, MIDNIGHT, LocalTime.MAX)
                .open(SUNDAY, LocalTime.of(22, 0), LocalTime.of(6, 0))
                .open(MONDAY, LocalTime.of(5, 0), MIDNIGHT)
                .open(MONDAY, LocalTime.of(9, 0), LocalTime.of(10, 0))
                .closed(LocalDate.of(2027, 1, 1).with(FRIDAY))
                .build();
        BusinessHours whole = calendar(BERLIN, "sun 22:00-24:00; mon-tue 00:00-24:00", null);

        assertThat(inParts).isEqualTo(whole).hasSameHashCodeAs(whole).isNotEqualTo(OFFICE);
        assertThat(whole).hasToString("Europe/Berlin, open mon-tue 00:00-24:00; sun 22:00-24:00");
    }

    @Test
    void whatCannotBeCountedIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusinessHours.in(BERLIN).build())
                .withMessageContaining("never open");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusinessHours.in(BERLIN).open(WEDNESDAY, LocalTime.NOON, LocalTime.NOON))
                .withMessageContaining("empty or 24 hours");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OFFICE.plus(Instant.EPOCH, ofMinutes(-1)))
                .withMessageContaining("0 to 100 years");
    }

    private static BusinessHours calendar(ZoneId zone, String open, String closed) {
        return BusinessHours.in(zone)
                .open(open)
                .closed(closed == null ? "" : closed)
                .build();
    }

    private static Instant at(String time) {
        return OffsetDateTime.parse(time).toInstant();
    }
}
