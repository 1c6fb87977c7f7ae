package io.github.sessiontimer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.internal.calendar.CalendarTextException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hours and dates as people type or paste them. In the tables, ¶ is the end of a line. */
class TypedHoursTest {

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            mon-sun 00:00-23:59                               => mon-sun 00:00-24:00
            fri 6:00 PM - 11:59 PM; sat 00:00:00-23:59:59     => fri 18:00-24:00; sat 00:00-24:00
            24/7                                              => mon-sun 00:00-24:00
            Open 24x7; Sun off                                => mon-sat 00:00-24:00
            Mon-Fri 24/7                                      => mon-fri 00:00-24:00
            sat, sun, 24/7                                    => sat-sun 00:00-24:00
            Tuesday: Open 24 hours                            => tue 00:00-24:00
            Mon-Sat 9-17, Sun: Closed                         => mon-sat 09:00-17:00
            Mo off; Tu-Su 10:00-18:00                         => tue-sun 10:00-18:00
            Mo-Sa 10:00-18:00; We off                         => mon-tue 10:00-18:00; thu-sat 10:00-18:00
            Sa 22:00-02:00; Su off                            => sat 22:00-24:00; sun 00:00-02:00
            Mo,Tu,Th 08:00-12:00,13:00-17:30                  => mon-tue 08:00-12:00, 13:00-17:30; thu 08:00-12:00, 13:00-17:30
            Mo-Fr 9-17; Dec 24 09:00-13:00; Dec 25 off        => mon-fri 09:00-17:00, special Dec 24 09:00-13:00
            Mo 8-12, 13-17; Sa 9-12                           => mon 08:00-12:00, 13:00-17:00; sat 09:00-12:00
            Sa 9-12 Uhr                                       => sat 09:00-12:00
            Monday9 AM–5 PMTuesdayClosedWednesdayOpen 24 hours => mon 09:00-17:00; wed 00:00-24:00
            M-F 9am-5pm                                       => mon-fri 09:00-17:00
            M-Th 9a-5p                                        => mon-thu 09:00-17:00
            9am-5pm Mon-Fri                                   => mon-fri 09:00-17:00
            9am-5pm Mon-Fri, 10am-2pm Sat, Sun                => mon-fri 09:00-17:00; sat-sun 10:00-14:00
            9:00-12:00, 13:00-17:00 Mon; Sat 10-14            => mon 09:00-12:00, 13:00-17:00; sat 10:00-14:00
            9am to 5pm, Monday through Friday                 => mon-fri 09:00-17:00
            Open daily from 8am until midnight                => mon-sun 08:00-24:00
            Every day 9-17, closed Sat, Sun                   => mon-fri 09:00-17:00
            Closed on Saturdays and Sundays, Mon-Fri 9-17     => mon-fri 09:00-17:00
            Closed Sat, Sun¶Mon-Fri 9-17                      => mon-fri 09:00-17:00
            Wednesday: 2–6 PM                                 => wed 14:00-18:00
            mon 9-5pm; tue 11–2 PM; wed 12–5 PM               => mon 09:00-17:00; tue 11:00-14:00; wed 12:00-17:00
            mon 9am-5; tue 8-noon; fri 10-2am                 => mon 09:00-17:00; tue 08:00-12:00; fri 22:00-24:00; sat 00:00-02:00
            Monday\t9\u202FAM–12\u202FPM, 1–5\u202FPM¶Tuesday\tClosed => mon 09:00-12:00, 13:00-17:00
            Monday¶9 AM–12 PM¶1–5 PM\uE14D¶¶Tuesday¶Closed¶Wednesday¶Open 24 hours => mon 09:00-12:00, 13:00-17:00; wed 00:00-24:00
            Opening hours:¶- Mon - 9:00 am - 5:00 pm¶- Tue - Closed => mon 09:00-17:00
            • Mon 9-17 | Tue 9-17.                            => mon-tue 09:00-17:00
            mon 0900-1730; tue 9h-17h30; wed 9.00-17.30 Uhr   => mon-wed 09:00-17:30
            24/7/365                                          => mon-sun 00:00-24:00
            Mo-Fr 08:00-18:00; Th 08:00-20:00                 => mon-wed 08:00-18:00; thu 08:00-20:00; fri 08:00-18:00
            Mo-Fr 9-12, 13-17; Th-Fr 9-17                     => mon-wed 09:00-12:00, 13:00-17:00; thu-fri 09:00-17:00
            mon-fri 9-17, fri 9-17                            => mon-fri 09:00-17:00
            mon-fri 9-17, fri 16-20                           => mon-thu 09:00-17:00; fri 09:00-20:00
            """)
    void hoursAreReadAsMeant(String typed, String week) {
        assertThat(builder().open(lines(typed)).build()).hasToString("Z, open " + week);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            March 3rd, 2038                => 2038-03-03
            March 3rd¶2038                 => 2038-03-03
            20380303                       => 2038-03-03
            the 3rd of Sept. 2038          => 2038-09-03
            2038 Mar 03                    => 2038-03-03
            Wed, 3 March 2038              => 2038-03-03
            25 Dec                         => --12-25
            December 25th: closed          => --12-25
            --02-29                        => --02-29
            Dec 25, 2027-08-02..2027-08-03 => --12-25 2027-08-02 2027-08-03
            Dec 25¶20270802¶2027 Aug 3     => --12-25 2027-08-02 2027-08-03
            Dec 25¶2027 Aug 3              => --12-25 2027-08-03
            Dec 24, 2027 Dec 25, 2027      => 2027-12-24 2027-12-25
            Dec 24-26                      => --12-24 --12-25 --12-26
            24.–26. Dec 2027               => 2027-12-24 2027-12-25 2027-12-26
            Dec 24 - 25, 2027              => 2027-12-24 2027-12-25
            Dec 31..Jan 1                  => --12-31 --01-01
            Feb 28 to Mar 1                => --02-28 --02-29 --03-01
            Dec 31 - Jan 1, 2028           => 2027-12-31 2028-01-01
            Dec 31, 2027 – Jan 1, 2028     => 2027-12-31 2028-01-01
            """)
    void datesAreReadAsMeant(String typed, String dates) {
        BusinessHours.Builder expected = builder().open("24/7");
        for (String date : dates.split(" ", -1)) {
            if (date.startsWith("--")) {
                expected.closed(MonthDay.parse(date));
            } else {
                expected.closed(LocalDate.parse(date));
            }
        }
        assertThat(builder().open("24/7").closed(lines(typed)).build()).isEqualTo(expected.build());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            2027-12-24: 9am-1pm                  => 2027-12-24 09:00-13:00
            24 Dec 9-13                          => Dec 24 09:00-13:00
            Dec 24 - 9:00-13:00                  => Dec 24 09:00-13:00
            Dec 24 2000-2200                     => Dec 24 20:00-22:00
            Dec 24, Dec 31 9-11:30 am, 1-2 pm    => Dec 24 09:00-11:30, 13:00-14:00; Dec 31 09:00-11:30, 13:00-14:00
            Dec 30-31 09:00-13:00                => Dec 30 09:00-13:00; Dec 31 09:00-13:00
            9am-1pm on Friday, December 24, 2027 => 2027-12-24 09:00-13:00
            Dec 24 all day; 2027-12-24 closed    => Dec 24 00:00-24:00; 2027-12-24 closed
            """)
    void specialHoursAreReadAsMeant(String typed, String special) {
        assertThat(builder().open("mon 9-17").special(typed).build().toString()).endsWith(", special " + special);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            open    => Mo-Fr 08:00-18:00; Fr 08:00-13:00 => either "mon-thu 08:00-18:00; fri 08:00-13:00" or "mon-fri 08:00-18:00"
            open    => Fr 08:00-13:00; Mo-Fr 08:00-18:00 => '08:00-13:00', which adds nothing to fri
            open    => Mo-Fr 8-13,14-18; Fr 8-13         => adds nothing to fri
            open    => Mo-Fr 8-13,14-18; Fr 7-13         => adds nothing to fri
            open    => Fr,Sa 8-13; Mo-Fr 8-18            => adds nothing to fri
            open    => mon 9:00-12:00, 6:00-9:00         => begin at 06:00 or 18:00
            open    => mon 9:00-12:00, 7:00-10:00        => begin at 07:00 or 19:00
            open    => 24/7; Sat 10-14                   => "mon-fri 00:00-24:00; sat 10:00-14:00; sun 00:00-24:00"
            open    => Sat closed; Sat 10-14             => both closed and open
            open    => Mo-Fr 9-17; We 12:00-13:00 off    => both times and 'closed'
            open    => Mo-Fr 9-17; PH off                => Set holidays to a region such as DE-BY, or holidays-file
            open    => Mo-Fr 9-17; PH 10-14              => opens on public holidays
            open    => Mo-Fr 9-17; SH off                => 'sh', which is no day
            open    => Apr 01-Oct 31 Mo-Fr 9-17          => a season needs a calendar of its own
            open    => Sa[1] 09:00-13:00                 => '1', which is no span
            open    => Mo-Fr 09:00+                      => '09:00+', which is no span
            open    => Mo-Fr sunrise-sunset              => 'sunrise', which is no day
            open    => 9-17 Mon, Tue, Wed 10-14          => unclear which belong together
            open    => Mon 9-13, 14-17 Tue, Wed 9-17     => unclear which belong together
            open    => Closed¶Monday¶9 AM–5 PM           => unclear which belong together
            open    => 9-13¶Mon 14-17                    => no days before '9-13'
            open    => Mon 9-17¶Friday (Christmas) 9-13  => Line 2 has '(christmas)'
            open    => mon 08:00-10pm                    => before or after noon
            open    => daily 7-11                        => before or after noon
            open    => mon 9-17; tue 9-5                 => before or after noon
            open    => mon 9-17; wed 2-6                 => before or after noon
            open    => wed 2-6                           => 02:00-06:00 or 14:00-18:00
            open    => S 10-14                           => 's', which is no day
            open    => weekends 10-14                    => differs between countries
            open    => Sun closed                        => never open
            closed  => Jan 1..Dec 31                     => never open
            closed  => Feb 30                            => 'feb 30', which is no date
            closed  => 25122027                          => is no date
            closed  => 25 Dec 27                         => '27', which is no date
            closed  => Dec 26-24                         => runs backwards
            closed  => Thu, 24 Dec 2027                  => which is a fri
            closed  => 2027-12-24/2027-12-26             => a range or a list
            closed  => Christmas Day Dec 25, 2027        => Leave out its name
            closed  => sun                               => go under open
            closed  => Dec 24 13:00-24:00                => go under special
            special => Dec 24                            => ends without times
            special => Dec 24-31 9-17; Dec 24 9-13       => adds nothing to Dec 24
            """)
    void whatIsAmbiguousIsRefusedWithTheCause(String key, String typed, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> (switch (key) {
                            case "open" -> builder().open(lines(typed));
                            case "closed" -> builder().open("24/7").closed(typed);
                            default -> builder().open("24/7").special(typed);
                        })
                        .build())
                .withMessageContaining(cause);
    }

    @Test
    void phOffIsAcceptedBesideHolidays() {
        assertThat(builder().open("Mo-Fr 9-17; Su,PH off").holidays("FR").build())
                .isEqualTo(builder().open("Mo-Fr 9-17").holidays("FR").build());
    }

    @Test
    void hugeTextIsRefusedInFewWords() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().open("x".repeat(100_001)))
                .withMessageContaining("longer than");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().open("x".repeat(100_000)))
                .satisfies(refusal -> assertThat(refusal.getMessage()).hasSizeLessThan(300));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().closed("Jan 1..Dec 30;".repeat(5000)))
                .withMessageContaining("more than 20000 dates");
    }

    @Test
    void anyTextGivesACalendarThatCountsOrAShortRefusal() {
        List<String> texts = List.of(
                "Mo-Fr 08:00-12:00, 1-5 pm; Sa 22:00-02:00; Su off",
                "9am-5pm Mon, Tue\nWednesday: Open 24 hours",
                "Dec 24-26, March 3rd, 2038, 24.12.2027..2028/1/2",
                "Dec 24 9-13; 20270220 closed");
        List<String> pieces =
                List.of("-|..|,|;|:|/|\n| |0|31|9999|24:00|pm|noon|Feb|s|off|24/7|%s|\u0130|\ud800".split("\\|", -1));
        Instant from = Instant.parse("2027-12-23T10:00:00Z");
        Random random = new Random(1);
        int read = 0;
        for (int i = 0; i < 3000; i++) {
            int which = random.nextInt(texts.size());
            StringBuilder edited = new StringBuilder(texts.get(which));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(edited.length());
                edited.replace(at, at + random.nextInt(3), pieces.get(random.nextInt(pieces.size())));
            }
            String text = edited.toString();
            try {
                BusinessHours hours = (switch (which) {
                            case 2 -> builder().open("24/7").closed(text);
                            case 3 -> builder().open("24/7").special(text);
                            default -> builder().open(text);
                        })
                        .build();
                assertThat(hours.between(from, hours.plus(from, Duration.ofHours(30))))
                        .as(text)
                        .hasHours(30);
                read++;
            } catch (CalendarTextException refusal) {
                assertThat(refusal.getMessage()).as(text).hasLineCount(1).hasSizeLessThan(500);
            }
        }
        assertThat(read).isPositive();
    }

    private static BusinessHours.Builder builder() {
        return BusinessHours.in(ZoneOffset.UTC);
    }

    private static String lines(String text) {
        return text.replace('¶', '\n');
    }
}
