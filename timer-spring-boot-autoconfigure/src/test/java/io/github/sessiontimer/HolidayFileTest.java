package io.github.sessiontimer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;

/** In the tables, a space ends a line of the file, and + begins the next event. */
@ExtendWith(OutputCaptureExtension.class)
class HolidayFileTest {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the end is exclusive  | DTSTART;VALUE=DATE:20270301 DTEND;VALUE=DATE:20270303                   | 2027-03-01 2027-03-02
            no end                | DTSTART;VALUE=DATE:20270301                                             | 2027-03-01
            a sloppy export       | DTSTART:20270301 DTEND:20270301 RRULE: DTSTAMP:never                    | 2027-03-01
            a duration            | DTSTART:20270301 DURATION:P2D                                           | 2027-03-01 2027-03-02
            midnight to midnight  | DTSTART;TZID="W. Europe":20270301T000000 DTEND;TZID=x:20270302T000000   | 2027-03-01
            to the last second    | DTSTART:20270301T000000 DTEND:20270301T235959                           | 2027-03-01
            midnight in UTC       | DTSTART:20270228T230000Z DTEND:20270301T230000Z                         | 2027-03-01
            yearly                | DTSTART:20020126 DTEND:20020128 RRULE:FREQ=YEARLY;BYMONTH=1             | 2027-01-26 2027-01-27 2028-01-26 2028-01-27
            a weekday of a month  | DTSTART:19701126 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH                 | 2027-11-25 2028-11-23
            until a time          | DTSTART:20270301 RRULE:FREQ=WEEKLY;UNTIL=20270308T225959Z;BYHOUR=0      | 2027-03-01 2027-03-08
            more and fewer dates  | DTSTART:20270301 RRULE:FREQ=DAILY;COUNT=2 EXDATE:20270301 RDATE:20270401,20270402 | 2027-03-02 2027-04-01 2027-04-02
            one is moved          | UID:a RECURRENCE-ID:20270610T000000 DTSTART:20270614 + UID:a DTSTART:20200610 RRULE:FREQ=YEARLY | 2027-06-14 2028-06-10
            one is cancelled      | UID:a DTSTART:20200610 RRULE:FREQ=YEARLY + UID:a RECURRENCE-ID:20270610 DTSTART:20270610 STATUS:CANCELLED | 2028-06-10
            an alarm's duration   | DTSTART:20270301 BEGIN:VALARM DURATION:P5D END:VALARM                   | 2027-03-01
            """)
    void anAllDayEventClosesItsDays(String name, String events, String dates) {
        assertThat(closedBy(file(events))).isEqualTo(dates);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DTSTART:20270301T130000 DTEND:20270301T170000 | closes nothing, as it has a time of day |
            DTSTART:20270301T000000                       | closes nothing, as it has a time of day |
            DTSTART:soon                                  | its start or end cannot be read         |
            DTSTART:20270230                              | its start or end cannot be read         |
            DTEND:20270301                                | its start or end cannot be read         |
            DTSTART:20270301 DTEND:20270201               | ends before it starts                   |
            DTSTART:20270301 STATUS:CANCELLED             | is cancelled                            |
            DTSTART:20270301 RRULE:FREQ=OFTEN             | has lost its rule 'FREQ=OFTEN'          | 2027-03-01
            DTSTART:20270301 RRULE:RSCALE=CHINESE;FREQ=YEARLY | has lost its rule                   | 2027-03-01
            DTSTART:20270301 RDATE:later                  | has lost its RDATE 'later'              | 2027-03-01
            DTSTART:20270301 unfolded DTEND:20270303      | has lost its line 'unfolded'            | 2027-03-01 2027-03-02
            DTSTART:20270301 cake;"tea RRULE:FREQ=YEARLY  | which is no property                    | 2027-03-01 2028-03-01
            DTSTART:20270302 RECURRENCE-ID;RANGE=THISANDFUTURE:20270301 | moves only one date       | 2027-03-02
            """)
    void anEventThatClosesLessThanItSaysIsNamed(String event, String note, String dates, CapturedOutput log) {
        assertThat(closedBy(file("SUMMARY:Party " + event))).isEqualTo(dates == null ? "" : dates);
        assertThat(log).contains("the event 'Party'", note);
    }

    @Test
    void aFileThatHasRunOutIsLogged(CapturedOutput log) {
        closedBy(file("DTSTART:20190101 RRULE:FREQ=YEARLY"));
        assertThat(log).doesNotContain("are past");
        closedBy(file("DTSTART:20190101"));
        assertThat(log).contains("are past; the last is 2019-01-01");
    }

    @Test
    void theWayInWhichItWasSavedDoesNotMatter() {
        String file = file("DTSTART:20270301").replace("202703", "202703\r\n ") + file("DTSTART:20270401");
        assertThat(closedBy("\uFEFF"
                        + file.replace("\r\n", "\n\n")
                                .replace("VEVENT", "vevent ")
                                .strip()))
                .isEqualTo("2027-03-01 2027-04-01");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DTSTART:20270301 RRULE:FREQ=SECONDLY                  | would take too long to expand
            DTSTART:00010101 RRULE:FREQ=DAILY;COUNT=2000000000    | would take too long to expand
            DTSTART:20270301 RRULE:FREQ=DAILY                     | closes more than 30000 dates
            DTSTART:20270301 DTEND:99991231                       | lasts for more than a year
            DTSTART:20270301 BEGIN:VALARM                         | no valid iCalendar file: 'Error at line
            """)
    void aFileThatCannotBeUsedIsRefused(String event, String cause) {
        assertRefused(file(event), cause);
    }

    @Test
    void soIsOneThatIsMissingOrHugeOrNoCalendar() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusinessHours.in(ZoneId.of("UTC")).holidays(new ClassPathResource("none.ics")))
                .withMessageContaining("[none.ics] does not exist");
        assertRefused("", "no iCalendar file");
        assertRefused("<html>Sign in</html>", "no iCalendar file");
        assertRefused(file("DTSTART:20270301").replace("END:VCALENDAR", ""), "Unexpected end of file");
        assertRefused(file("SUMMARY:" + "x".repeat(5 << 20)), "larger than 5 MB");
        assertRefused(
                file("DTSTART:20270301 RRULE:FREQ=YEARLY;BYMONTH=" + "1,".repeat(999) + "1;BYMONTHDAY="
                        + "1,".repeat(999) + "1"),
                "too long");
    }

    @Test
    void noTimeZoneIsFetchedEvenIfTheHostHasTurnedThatOn() throws IOException {
        String updates = "net.fortuna.ical4j.timezone.update.enabled";
        System.setProperty(updates, "true");
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String zone = "BEGIN:VTIMEZONE\nTZID:Own\nTZURL:http://127.0.0.1:%d/\nEND:VTIMEZONE\nBEGIN:VEVENT"
                    .formatted(server.getLocalPort());
            String file = file("DTSTART;TZID=Own:20270301T000000 DURATION:P1D").replace("BEGIN:VEVENT", zone);

            assertThat(closedBy(file)).isEqualTo("2027-03-01");

            server.setSoTimeout(1);
            assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(server::accept);
        } finally {
            System.clearProperty(updates);
        }
    }

    private static void assertRefused(String file, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> closedBy(file)).withMessageContaining(cause);
    }

    private static String file(String events) {
        String lines = "BEGIN:VCALENDAR VERSION:2.0 BEGIN:VEVENT " + events.replace("+", "END:VEVENT BEGIN:VEVENT")
                + " END:VEVENT END:VCALENDAR ";
        return lines.replaceAll(" (?!Europe)", "\r\n");
    }

    private static String closedBy(String file) {
        return BusinessHours.in(ZoneId.of("Europe/Berlin"))
                .open("24/7")
                .holidays(new ByteArrayResource(file.getBytes(UTF_8)))
                .build()
                .closedDates(LocalDate.of(2027, 1, 1), LocalDate.of(2028, 12, 31))
                .stream()
                .map(LocalDate::toString)
                .collect(joining(" "));
    }
}
