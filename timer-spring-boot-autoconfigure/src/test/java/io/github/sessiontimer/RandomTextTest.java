package io.github.sessiontimer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.calendar.CalendarTextException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded text for the grammar of calendars. {@code -Drounds} and {@code -Dseed} make it a longer search. */
class RandomTextTest {

    private static final int ROUNDS = Integer.getInteger("rounds", 3000);
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
    private static final String[] PIECES =
            ("mon|Fr|M-F|sat-sun|daily|PH|off|closed|open|24/7|24 hours|9-17|09:00-17:00|2–6 PM|22:00-06:00"
                            + "|9|0|00|12|24|29|31|59|99|2027|9999|20270101|2027-12-24|24.12.2027|--|Dec|Feb|may|Dec 24|25 Dec|3rd|am|pm|h|noon"
                            + "|-|-|..|.|:|/|,|;|\n|\r| to |(|[|\"|\0|\uD83D|İ|ß|½|٣|\u0085|\u2028")
                    .split("\\|", -1);

    private final Random random = new Random(Long.getLong("seed", 1));

    @Test
    void anyTextGivesACalendarOrARefusalThatNamesItsLine() {
        int accepted = 0;
        for (int round = 0; round < ROUNDS * 3; round++) {
            String text =
                    random.nextBoolean() ? pieces(1 + random.nextInt(8)) : damaged(validText(round % 3, builder()));
            try {
                BusinessHours hours = read(round % 3, text);
                Instant from = Instant.parse("2027-12-20T00:00:00Z");
                assertThat(hours.isOpen(hours.plus(from, Duration.ofHours(1))))
                        .as(text)
                        .isTrue();
                accepted++;
            } catch (CalendarTextException refusal) {
                assertThat(refusal.getMessage()).as(text).hasSizeLessThan(1000).doesNotContain("\n");
                assertThat(refusal.line()).as(text).isLessThan((int)
                        Math.max(1, text.lines().count()));
            } catch (RuntimeException e) {
                throw new AssertionError("Failed on: " + text, e);
            }
        }
        assertThat(accepted).isGreaterThan(ROUNDS / 10);
    }

    @Test
    void aCalendarThatIsWrittenInAnyStyleIsReadBack() {
        for (int round = 0; round < ROUNDS; round++) {
            BusinessHours.Builder expected =
                    round % 3 == 0 ? builder() : builder().open("24/7");
            String text = validText(round % 3, expected);
            try {
                assertThat(read(round % 3, text)).as(text).isEqualTo(expected.build());
            } catch (CalendarTextException e) {
                throw new AssertionError("Refused: " + text, e);
            }
        }
    }

    private static BusinessHours read(int key, String text) {
        return (key == 0
                        ? builder().open(text)
                        : key == 1
                                ? builder().open("24/7").closed(text)
                                : builder().open("24/7").special(text))
                .build();
    }

    /** Writes rules for open, closed or special, and gives the builder the same. */
    private String validText(int key, BusinessHours.Builder builder) {
        List<String> rules = new ArrayList<>();
        String clock = oneOf("HH:mm", "HH.mm", "HH:mm:ss", "h:mm a", "h:mma", "hh:mm a");
        boolean hoursFirst = random.nextInt(4) == 0;
        LocalDate date = LocalDate.of(2027, 1, 1).plusDays(random.nextInt(1000));
        for (int i = random.nextInt(4); i >= 0; i--) {
            date = date.plusDays(1 + 7L * random.nextInt(5));
            LocalTime from = LocalTime.MIDNIGHT.plusMinutes(15L * random.nextInt(96));
            LocalTime to = from.plusMinutes(15L + 15L * random.nextInt(95));
            if (!clock.contains("a") && to.isBefore(from) && from.getHour() <= 12) {
                to = LocalTime.MIDNIGHT; // 11:00-10:00 is refused as ambiguous.
            }
            String span = format(clock, from) + oneOf("-", " – ", " to ") + format(clock, to);
            boolean yearly = random.nextBoolean();
            String day = key == 0 ? weekday(date.getDayOfWeek()) : date(date, yearly);
            rules.add(
                    key == 1
                            ? day
                            : hoursFirst ? span + oneOf(" ", " on ") + day : day + oneOf(" ", ": ", "\t", "\n") + span);
            if (key == 0) {
                builder.open(date.getDayOfWeek(), from, to);
            } else if (key == 1 && yearly) {
                builder.closed(MonthDay.from(date));
            } else if (key == 1) {
                builder.closed(date);
            } else if (yearly) {
                builder.special(MonthDay.from(date), from, to);
            } else {
                builder.special(date, from, to);
            }
        }
        return String.join(oneOf(", ", ";", "\n", "\r\n"), rules);
    }

    private String weekday(DayOfWeek day) {
        return day.getDisplayName(TextStyle.FULL, Locale.ENGLISH).substring(0, random.nextBoolean() ? 2 : 3);
    }

    private String date(LocalDate date, boolean yearly) {
        String pattern = yearly
                ? oneOf("MMM d", "d MMMM", "dd-MMM", "MMMM dd")
                : oneOf("yyyy-MM-dd", "yyyyMMdd", "yyyy/M/d", "MMMM d, yyyy", "d MMM yyyy", "EEE, d MMM yyyy");
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(date);
    }

    private static String format(String pattern, LocalTime time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
    }

    private String damaged(String text) {
        int at = random.nextInt(text.length());
        return text.substring(0, at)
                + pieces(random.nextInt(2))
                + text.substring(Math.min(text.length(), at + random.nextInt(3)));
    }

    private String pieces(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(oneOf(PIECES)).append(oneOf("", " "));
        }
        return text.toString();
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static BusinessHours.Builder builder() {
        return BusinessHours.in(ZONE);
    }
}
