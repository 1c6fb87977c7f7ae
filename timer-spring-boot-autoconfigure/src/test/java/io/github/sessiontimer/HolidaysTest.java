package io.github.sessiontimer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public holidays, yearly dates and special hours, and which of them wins. */
class HolidaysTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            Epiphany in Bavaria                 | DE-BY  | 2027-01-06 | true
            but not in Berlin                   | de_be  | 2027-01-06 | false
            Easter Monday, ten years on         | DE     | 2037-04-06 | true
            an observance                       | AT     | 2027-12-24 | false
            a day on which only banks close     | CA-ON  | 2027-11-11 | false
            the substitute for a Saturday       | GB-ENG | 2027-12-27 | true
            and that Saturday                   | GB-ENG | 2027-12-25 | true
            a substitute in the year before     | US     | 2027-12-31 | true
            """)
    void aRegionClosesItsPublicHolidays(String name, String region, LocalDate date, boolean closed) {
        BusinessHours hours =
                BusinessHours.in(BERLIN).open("24/7").holidays(region).build();
        assertThat(hours.isOpen(date.atTime(12, 0).atZone(BERLIN).toInstant())).isEqualTo(!closed);
    }

    @ParameterizedTest
    @CsvSource({
        "DE-ZZ, DE-BY",
        "DE-BY-ZZ, DE-BY",
        "DE-, DE-BY",
        "UK, GB-ENG",
        "Germany, ISO 3166",
        "'', ISO 3166",
        "../de, ISO 3166"
    })
    void anUnknownRegionIsRefusedWithThoseThatAreKnown(String region, String advice) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusinessHours.in(BERLIN).holidays(region))
                .withMessageContainingAll("The region '" + region + "'", advice);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            yearly hours                      | 2026-12-24 | PT4H
            a year's own win over them        | 2029-12-24 | PT1H
            or close                          | 2030-12-24 | PT0S
            special wins over a closed date   | 2027-12-24 | PT4H
            and over a holiday                | 2027-01-06 | PT2H
            and opens a Saturday              | 2027-02-20 | PT4H
            a night runs into a holiday       | 2027-01-01 | PT2H
            a yearly closed date              | 2026-12-30 | PT0S
            February 29                       | 2028-02-29 | PT0S
            closes nothing in other years     | 2030-02-28 | PT8H
            yearly dates outlast the holidays | 2200-12-30 | PT0S
            """)
    void eachDateGetsTheHoursThatWin(String name, LocalDate date, Duration open) {
        BusinessHours hours = BusinessHours.in(BERLIN)
                .special("2029-12-24 10:00-11:00; Dec 24 09:00-13:00; 2030-12-24 closed; Dec 31 20:00-02:00")
                .special("2027-01-06 10:00-12:00; 2027-02-20 10:00-14:00")
                .open("mon-fri 09:00-17:00")
                .closed("2027-12-24, Dec 30, Feb 29")
                .holidays("DE-BY")
                .build();
        assertThat(hours.between(
                        date.atStartOfDay(BERLIN).toInstant(),
                        date.plusDays(1).atStartOfDay(BERLIN).toInstant()))
                .isEqualTo(open);
    }

    @Test
    void aDeadlineSkipsEaster() {
        BusinessHours hours = BusinessHours.in(BERLIN)
                .open("mon-fri 09:00-17:00")
                .holidays("DE")
                .build();

        assertThat(hours.plus(at("2027-03-25T15:00"), Duration.ofHours(4))).isEqualTo(at("2027-03-30T11:00"));
        assertThat(hours.closedDates(LocalDate.of(2027, 3, 1), LocalDate.of(2027, 3, 29)))
                .containsExactly(LocalDate.of(2027, 3, 26), LocalDate.of(2027, 3, 29));
    }

    @Test
    void aCalendarThatIsHardlyEverOpenGivesUp() {
        BusinessHours hours = BusinessHours.in(BERLIN)
                .open("mon 09:00-09:01")
                .closed("Mar 1..Feb 28")
                .build();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> hours.plus(Instant.EPOCH, Duration.ofDays(1)))
                .withMessageContaining("does not pass within 2,000 years");
    }

    private static Instant at(String time) {
        return LocalDateTime.parse(time).atZone(BERLIN).toInstant();
    }
}
