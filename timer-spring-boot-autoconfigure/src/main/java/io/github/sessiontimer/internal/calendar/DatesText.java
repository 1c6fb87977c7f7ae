package io.github.sessiontimer.internal.calendar;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.MonthDay;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a date or a range of dates. With a year they are {@link LocalDate}s, and without one {@link MonthDay}s. */
final class DatesText {

    static final String FIX = "Write a date as year-month-day, such as 2027-01-01, a range as 2027-12-24..2027-12-26,"
            + " and a date of every year as Dec 25. Leave out its name.";

    private static final String MONTH = Stream.of(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .map(name -> name + "|" + name.substring(0, 3))
            .collect(Collectors.joining("|", "(?:sept|", ")(?!\\p{L})\\.?"));
    /** Not the hour of a time. */
    private static final String DAY = "[0-9]{1,2}(?![0-9]|[:.][0-9]{2}| ?[ap]\\.?m)(?:st|nd|rd|th|\\.(?!\\.))?";

    private static final String YEAR = "(?:19|2[01])[0-9]{2}(?![0-9])";
    /** A line may end before it, as YAML cuts [Dec 24, 2027] at the comma. It is not the beginning of what follows. */
    private static final String THEN_YEAR = "(?:(?:,? |,?\n|[,-])" + YEAR + "(?![-/.][0-9]{1,2}[-/.][0-9]|-[0-9]{4}| "
            + MONTH + " " + DAY + "(?!,?\\s" + YEAR + ")))?";

    private static final String IN_DIGITS =
            "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}(?!t?[0-9])|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}(?![0-9])"
                    + "|[0-9]{8}(?!t?[0-9])|--[0-9]{2}-[0-9]{2}";
    private static final String DAY_FIRST = DAY + "(?: of |[ -])?" + MONTH + THEN_YEAR;
    private static final String MONTH_FIRST =
            "(?:" + YEAR + "[ -]" + MONTH + "[ -]" + DAY + "|" + MONTH + "[ -]?" + DAY + THEN_YEAR + ")";
    private static final String DATE = "(?:" + IN_DIGITS + "|" + DAY_FIRST + "|" + MONTH_FIRST + ")";
    private static final String TO = " ?(?:\\.{2,3}|-) ?";

    /** Whole dates, "dec 24-26", and "24-26 dec". The first two groups that match are the ends. */
    private static final Pattern RANGE = Pattern.compile("(" + DATE + ")" + TO + "(" + DATE + ")"
            + "|(" + MONTH_FIRST + ")" + TO + "(" + DAY + "(?! ?-)" + THEN_YEAR + ")"
            + "|(" + DAY + ")" + TO + "(" + DAY_FIRST + ")");

    /** Finds the text that {@link #read} takes. */
    static final String PATTERN = RANGE + "|" + DATE;

    private static final Pattern NUMBER = Pattern.compile("[0-9]+");
    private static final Pattern MONTH_NAME = Pattern.compile(MONTH);
    private static final DateTimeFormatter YEARLY = DateTimeFormatter.ofPattern("MMM d", Locale.ENGLISH);
    private static final int A_LEAP_YEAR = 2000;

    private DatesText() {}

    static String describe(TemporalAccessor date) {
        return date instanceof MonthDay ? YEARLY.format(date) : date.toString();
    }

    static List<? extends TemporalAccessor> read(String text) {
        Matcher range = RANGE.matcher(text);
        try {
            if (!range.matches()) {
                Parts date = Parts.read(text);
                return List.of(date.year() == 0 ? MonthDay.of(date.month(), date.day()) : date.in(date.year()));
            }
            List<Parts> ends = IntStream.rangeClosed(1, range.groupCount())
                    .mapToObj(range::group)
                    .filter(Objects::nonNull)
                    .map(Parts::read)
                    .toList();
            return between(ends.get(0).withMonthOf(ends.get(1)), ends.get(1).withMonthOf(ends.get(0)), text);
        } catch (DateTimeException e) {
            throw CalendarTextException.has(text, "is no date", FIX);
        }
    }

    private static List<? extends TemporalAccessor> between(Parts from, Parts to, String text) {
        boolean backwards = to.in(A_LEAP_YEAR).isBefore(from.in(A_LEAP_YEAR));
        int newYears = backwards && from.month() != to.month() ? 1 : 0;
        boolean yearly = from.year() == 0 && to.year() == 0;
        if (yearly && (!backwards || newYears == 1)) {
            List<MonthDay> days = new ArrayList<>();
            for (LocalDate date = from.in(A_LEAP_YEAR);
                    ;
                    date = date.plusDays(1).withYear(A_LEAP_YEAR)) {
                days.add(MonthDay.from(date));
                if (date.equals(to.in(A_LEAP_YEAR))) {
                    return days;
                }
            }
        }
        LocalDate first = from.in(from.year() != 0 ? from.year() : to.year() - newYears);
        LocalDate last = to.in(to.year() != 0 ? to.year() : from.year() + newYears);
        if (last.isBefore(first) || last.isAfter(first.plusYears(1))) {
            throw new CalendarTextException(
                    "has the range " + CalendarTextException.quote(text)
                            + ", which runs backwards or for more than a year",
                    "Check the years, and write the earlier date first.");
        }
        return first.datesUntil(last.plusDays(1)).toList();
    }

    /** The year and the month are 0 where they were not written. */
    private record Parts(int year, int month, int day) {

        static Parts read(String text) {
            List<String> numbers =
                    NUMBER.matcher(text).results().map(MatchResult::group).toList();
            int first = Integer.parseInt(numbers.get(0));
            int last = Integer.parseInt(numbers.get(numbers.size() - 1));
            boolean yearFirst = numbers.get(0).length() == 4;
            if (numbers.get(0).length() == 8) {
                return of(LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE));
            }
            if (text.startsWith("--")) {
                return new Parts(0, Month.of(first).getValue(), last);
            }
            if (numbers.size() == 3) {
                int middle = Integer.parseInt(numbers.get(1));
                return of(yearFirst ? LocalDate.of(first, middle, last) : withYearLast(first, middle, last, text));
            }
            Matcher name = MONTH_NAME.matcher(text);
            int month = !name.find()
                    ? 0
                    : Stream.of(Month.values())
                            .filter(one -> one.name().regionMatches(true, 0, name.group(), 0, 3))
                            .findFirst()
                            .orElseThrow()
                            .getValue();
            return yearFirst ? new Parts(first, month, last) : new Parts(numbers.size() == 2 ? last : 0, month, first);
        }

        private static LocalDate withYearLast(int first, int second, int year, String text) {
            if (first <= 12 && second <= 12 && first != second) {
                throw new CalendarTextException(
                        "has '" + text + "', in which the day or the month could come first",
                        "Write it as year-month-day: %s or %s."
                                .formatted(LocalDate.of(year, second, first), LocalDate.of(year, first, second)));
            }
            return LocalDate.of(year, Math.min(first, second), Math.max(first, second));
        }

        private static Parts of(LocalDate date) {
            if (date.getYear() < 1900) {
                throw new DateTimeException("The digits are in another order.");
            }
            return new Parts(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        }

        Parts withMonthOf(Parts other) {
            return month == 0 ? new Parts(year, other.month(), day) : this;
        }

        LocalDate in(int someYear) {
            return LocalDate.of(someYear, month, day);
        }
    }
}
