package io.github.sessiontimer.internal.config;

import static io.github.sessiontimer.internal.config.Sources.properties;
import static io.github.sessiontimer.internal.config.Sources.read;
import static io.github.sessiontimer.internal.config.Sources.variables;
import static io.github.sessiontimer.internal.config.Sources.yaml;
import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.sessiontimer.BusinessHours;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.PropertySource;

class CalendarReaderTest {

    private static final String YAML = """
            session-timer:
              business-hours:
                new-york:
                  zone: America/New_York
                  open: ["mon-fri 09:00-17:00", "sat,sun 10:00-14:00"]
                  closed: [2027-01-01, 2027-12-24]
              timers:
                first-reply: { timeout: 4h, hours: new-york }
            """;

    @Test
    void aCalendarIsWhatTheBuilderWouldMake() throws IOException {
        BusinessHours.Builder expected = BusinessHours.in(ZoneId.of("America/New_York"))
                .open(SATURDAY, LocalTime.of(10, 0), LocalTime.of(14, 0))
                .open(SUNDAY, LocalTime.of(10, 0), LocalTime.of(14, 0))
                .closed(LocalDate.of(2027, 1, 1))
                .closed(LocalDate.of(2027, 12, 24));
        EnumSet.range(MONDAY, FRIDAY).forEach(day -> expected.open(day, LocalTime.of(9, 0), LocalTime.of(17, 0)));

        Settings settings = read(yaml(YAML));

        assertThat(settings.businessHours()).isEqualTo(Map.of("new-york", expected.build()));
        assertThat(settings.timer("first-reply").hours()).isEqualTo("new-york");
        assertThat(settings.timer("default").hours()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            open   | Mon-Fri 9:00-17:00                           | mon-fri 09:00-17:00
            open   | "  MONDAY – friday   9:00 — 17:00 "          | mon-fri 09:00-17:00
            open   | "Mo.-Fr.: 9.00-17.00"                        | mon-fri 09:00-17:00
            open   | Monday to Friday 9 a.m. to 5 PM              | mon-fri 09:00-17:00
            open   | mon-fri 9-17                                 | mon-fri 09:00-17:00
            open   | mon-fri 09:00:00-17:00:00                    | mon-fri 09:00-17:00
            open   | mon-fri ９：００－１７：００                   | mon-fri 09:00-17:00
            open   | [mon-fri 9:00-13:00, mon-fri 12:00-17:00]    | mon-fri 09:00-17:00
            open   | {mon-fri: 9:00-17:00}                        | mon-fri 09:00-17:00
            open   | [mon-fri: 9:00-17:00]                        | mon-fri 09:00-17:00
            open   | Tues, Weds & Thurs 12am-12pm                 | tue-thu 00:00-12:00
            open   | [sat,sun 10:00-14:00]                        | [sat 10:00-14:00, sun 10:00-14:00]
            open   | Saturdays and Sundays 10:00-14:00            | [sat 10:00-14:00, sun 10:00-14:00]
            open   | fri-mon 10:00-14:00                          | [mon 10:00-14:00, fri-sun 10:00-14:00]
            open   | [mon 9:00-12:00, 13:00-17:00]                | [mon 09:00-12:00, mon 13:00-17:00]
            open   | {mon: [9:00-12:00, 13:00-17:00]}             | [mon 09:00-12:00, mon 13:00-17:00]
            open   | mon 9:00-12:00; tue 13:00-17:00,             | [mon 09:00-12:00, tue 13:00-17:00]
            open   | sun 22:00-6:00                               | [sun 22:00-24:00, mon 00:00-06:00]
            open   | sat 10pm-6am                                 | [sat 22:00-24:00, sun 00:00-06:00]
            open   | sat 11:00-02:00                              | [sat 11:00-24:00, sun 00:00-02:00]
            open   | [sat 5:00-13:00, sun 6:00-11:00]             | [sat 05:00-13:00, sun 06:00-11:00]
            open   | sat 0:00-0:00                                | sat 00:00-24:00
            closed | 2027-01-01                                   | ["2027-01-01"]
            closed | 2027-1-2, 2027/12/24;2027–12–31              | [2027-01-02, 2027-12-24, 2027-12-31]
            closed | [24.12.2027, 12/31/2027, 1/1/2027]           | [2027-01-01, 2027-12-24, 2027-12-31]
            closed | 5 Jul 2027, December 24, 2027; 1-May-2027    | [2027-05-01, 2027-07-05, 2027-12-24]
            closed | 2027-12-24..2027-12-26                       | [2027-12-24, 2027-12-25, 2027-12-26]
            closed | [2027-12-24 - 2027-12-26, 2027-12-25]        | [2027-12-24, 2027-12-25, 2027-12-26]
            open   | [Mon: Open 24 hours, Tue: off, Sun: Closed]  | mon 00:00-24:00
            open   | 24/7                                         | mon-sun 00:00-24:00
            closed | [March 3rd, 2038, 20380304, Dec 25]          | 2038-03-03; 2038-03-04; 25 Dec
            special | {Dec 24: 9am-1pm, 2027-02-20: [10-13]}      | [Dec 24 09:00-13:00, 2027-02-20 10:00-13:00]
            special | [24.12.2027: 9-13]                          | 2027-12-24 09:00-13:00
            holidays | de_by, fr                                  | [DE-BY, FR]
            holidays-file | company.ics                           | classpath:/company.ics
            holidays-file | [file:src/test/resources/company.ics] | src/test/resources/company.ics
            zone   | america/new york                             | America/New_York
            zone   | utc                                          | UTC
            zone   | UTC + 5:30                                   | UTC+05:30
            """)
    void whatPeopleTypeMeansTheSameAsTheCleanForm(String key, String typed, String clean) throws IOException {
        assertThat(read(calendarWith(key, typed)).businessHours())
                .isEqualTo(read(calendarWith(key, clean)).businessHours())
                .isNotEqualTo(read(calendarWith("closed", "[]")).businessHours());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            open   | mon-fri 9-5                | open: mon-fri 9-5' (from            | 09:00-17:00
            open   | [mon 9:00-5:00]            | open[0]: mon 9:00-5:00              | 09:00-17:00
            open   | mon 9am-11                 | before or after noon                | 24-hour clock
            open   | mon 9:00-12:00, 1:00-5:00  | '1:00-5:00' after a later span      | 01:00 or 13:00
            open   | sat 1:00-5:00              | before or after noon                | 01:00 or 13:00
            open   | sat 5.30-11.00             | before or after noon                | 05:30 or 17:30
            open   | mon 09:00-09:00            | empty or 24 hours                   | 00:00-24:00
            open   | mon 22:00-30:00            | '30:00', which is no time of day    | runs into the next day
            open   | mon 9:75-17:00             | '9:75', which is no time of day     | 00:00 to 24:00
            open   | mon 24:00-06:00            | opens at the end of the day         | 00:00 on the next day
            open   | mon-mon 09:00-17:00        | one day or the whole week           | mon-sun
            open   | weekdays 09:00-17:00       | 'weekdays', which is no day         | mon-fri
            open   | t 09:00-17:00              | 't', which is no day                | mon, tue
            open   | [mon 09:00-17:00, sat]     | open[1]: sat                        | 00:00-24:00
            open   | 09:00-17:00                | no days before                      | days and then times
            open   | [mon, 9:00, 17:00]         | open[1]: 540                        | YAML turns
            open   | mon 09:00-17:00 CET        | 'cet', which is no day              | mon, tue
            open   | []                         | desk.open is missing                | never opens
            closed | [01/02/2027]               | closed[0]: 01/02/2027               | 2027-02-01 or 2027-01-02
            closed | 2027-02-30                 | '2027-02-30', which is no date      | year-month-day
            closed | 12-25                      | '12-25', which is no date           | 2027-01-01
            closed | 2027-12-31..2027-01-02     | runs backwards                      | earlier date first
            open   | ["mon 9-17", "tue 9-17", "tue 9-13"] | open[2]: tue 9-13         | Write either
            special | [Dec 24 9-13, Dec 31]     | special[1]: Dec 31                  | dates and then times
            holidays | DE-ZZ                    | holidays: DE-ZZ                     | DE-BY
            holidays | NO                       | what YAML makes of NO               | "NO"
            holidays-file | classpath:none.ics  | does not exist                      | an .ics file
            holidays-file | pom.xml             | is no iCalendar file                | Export
            holidays-file | webcal://localhost/a | is no local file                   | Nothing is fetched
            zone   | CST                        | zone: CST                           | America/Chicago
            zone   | CET                        | abbreviation                        | Europe/Berlin
            zone   | Berlin                     | is no time zone                     | Did you mean Europe/Berlin?
            zone   | +10:00                     | zone: 600                           | UTC+10:00
            zone   | ``                         | desk.zone is missing                | Europe/Berlin
            zone   | [UTC]                      | zone[0]: UTC                        | business-hours.desk.zone
            close  | 2027-01-01                 | is an unknown key                   | business-hours.desk.closed?
            days   | mon-fri                    | is an unknown key                   | zone, open, closed
            """)
    void whatIsWrongOrAmbiguousIsNamedWithItsKeyItsValueAndTheFix(String key, String typed, String problem, String fix)
            throws IOException {
        assertRefused(calendarWith(key, typed), "session-timer.business-hours.desk." + key, problem, fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            business-hours: berlin                               | takes no value      | by its name
            business-hours: {zone: UTC}                          | no key of a named   | by its name
            business-hours: [{zone: UTC}]                        | no key of a named   | by its name
            business-hours: {'a b': {zone: UTC}}                 | a calendar 'a b'    | A-Z
            business-hours: {a-b: {zone: UTC}, ab: {zone: GMT}}  | are one calendar    | differ in a letter
            hours: berlin                                        | is an unknown key   | timers.<name>.hours
            """)
    void aKeyInTheWrongPlaceIsRefused(String written, String problem, String fix) throws IOException {
        assertRefused(yaml("session-timer: {" + written + "}"), "session-timer.", problem, fix);
    }

    @Test
    void propertiesFilesAndVariablesGiveTheSameCalendar() throws IOException {
        Map<String, BusinessHours> expected = read(yaml(YAML)).businessHours();

        assertThat(read(properties("""
                        sessionTimer.businessHours.new-york.zone = "America/New_York"
                        session-timer.business-hours.new-york.open[1]=sat,sun 10:00-14:00
                        session-timer.business-hours.new-york.open[0]=Mon–Fri 9:00–17:00
                        session-timer.business_hours[new-york].closed=[2027-01-01, 2027-12-24]
                        """)).businessHours()).isEqualTo(expected);
        assertThat(read(variables(Map.of(
                                "SESSION_TIMER_BUSINESS_HOURS_NEW_YORK_ZONE", "America/New_York",
                                "SESSION_TIMER_BUSINESS_HOURS_NEW_YORK_OPEN", "mon-fri 9:00-17:00,sat,sun 10:00-14:00",
                                "SESSION_TIMER_BUSINESS_HOURS_NEW_YORK_CLOSED_0_", "2027-01-01",
                                "SESSION_TIMER_BUSINESS_HOURS_NEW_YORK_CLOSED_1", "2027-12-24")))
                        .businessHours())
                .isEqualTo(expected);
    }

    @Test
    void variablesSetHolidaysAndTheirFile() throws IOException {
        String prefix = "SESSION_TIMER_BUSINESS_HOURS_NEW_YORK_";
        Map<String, Object> set = Map.of(prefix + "HOLIDAYS_0", "US-NY", prefix + "HOLIDAYS_FILE", "company.ics");

        assertThat(read(variables(set), yaml(YAML)))
                .isEqualTo(read(yaml(
                        YAML.replace("  zone:", "  holidays: US-NY\n      holidays-file: company.ics\n      zone:"))))
                .isNotEqualTo(read(yaml(YAML)));
    }

    @Test
    void phOffNeedsHolidays() throws IOException {
        assertRefused(calendarWith("open", "Mo-Fr 9-17; PH off"), "business-hours.desk", "PH off", "holidays-file");
    }

    @Test
    void anOverrideReplacesOneWholeListAndKeepsTheName() throws IOException {
        Settings overridden =
                read(variables(Map.of("SESSIONTIMER_BUSINESSHOURS_NEWYORK_OPEN_0", "wed 14:00-15:00")), yaml(YAML));

        assertThat(overridden).isEqualTo(read(yaml(YAML.replaceFirst("open: .*", "open: wed 14:00-15:00"))));
    }

    private static void assertRefused(PropertySource<?> source, String key, String problem, String fix) {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> read(source))
                .satisfies(refusal -> {
                    assertThat(refusal.problem()).contains(key, problem);
                    assertThat(refusal.fix()).contains(fix);
                });
    }

    private static PropertySource<?> calendarWith(String key, String value) throws IOException {
        Map<String, String> keys = new TreeMap<>(Map.of("zone", "Europe/Berlin", "open", "mon-sun 08:00-20:00"));
        keys.put(key, value);
        StringBuilder text = new StringBuilder("session-timer.business-hours.desk:\n");
        keys.forEach((name, written) -> text.append("  %s: %s\n".formatted(name, written)));
        return yaml(text.toString());
    }
}
