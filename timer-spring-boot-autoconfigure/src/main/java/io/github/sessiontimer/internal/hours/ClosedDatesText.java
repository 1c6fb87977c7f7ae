package io.github.sessiontimer.internal.hours;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads closed dates, such as {@code 2027-01-01, 2027-12-24..2027-12-26}. */
public final class ClosedDatesText {

    private static final Pattern YEAR_FIRST = Pattern.compile("([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})");
    private static final Pattern YEAR_LAST = Pattern.compile("([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})");
    private static final String RANGE = "..";
    private static final String FIX =
            "Write each date as year-month-day, such as 2027-01-01, and a range as 2027-12-24..2027-12-26.";

    private ClosedDatesText() {}

    public static List<LocalDate> read(String written) {
        String text = withMonthsAsNumbers(TypedText.clean(written)).replaceAll(" ?\\.{2,3} ?| (-|to) ", RANGE);
        List<LocalDate> dates = new ArrayList<>();
        Pattern.compile("[,; ]+")
                .splitAsStream(text)
                .filter(item -> !item.isEmpty())
                .forEach(item -> {
                    int range = item.indexOf(RANGE);
                    LocalDate first = date(range < 0 ? item : item.substring(0, range));
                    LocalDate last = range < 0 ? first : date(item.substring(range + RANGE.length()));
                    if (last.isBefore(first) || last.isAfter(first.plusYears(1))) {
                        throw new CalendarTextException(
                                "has the range '" + item + "', which runs backwards or for more than a year",
                                "Check the years, and write the earlier date first.");
                    }
                    first.datesUntil(last.plusDays(1)).forEach(dates::add);
                });
        return dates;
    }

    /** Rewrites "5 jul 2027" and "july 5, 2027" as 2027-7-5. */
    private static String withMonthsAsNumbers(String text) {
        String result = text;
        for (Month month : Month.values()) {
            String name = month.name().toLowerCase(Locale.ROOT);
            String word = "(?:%s|%s\\.?)".formatted(name, name.substring(0, 3));
            String yearFirst = "$2-" + month.getValue() + "-$1";
            result = result.replaceAll("\\b([0-9]{1,2})\\.?[ -]" + word + "[ -]([0-9]{4})", yearFirst)
                    .replaceAll("\\b" + word + " ([0-9]{1,2}),? ([0-9]{4})", yearFirst);
        }
        return result;
    }

    private static LocalDate date(String text) {
        List<LocalDate> readings = readings(text).distinct().toList();
        if (readings.isEmpty()) {
            throw new CalendarTextException("has '" + text + "', which is no date", FIX);
        }
        if (readings.size() > 1) {
            throw new CalendarTextException(
                    "has '" + text + "', in which the day or the month could come first",
                    "Write it as year-month-day: %s or %s.".formatted(readings.get(0), readings.get(1)));
        }
        return readings.get(0);
    }

    private static Stream<LocalDate> readings(String text) {
        Matcher yearFirst = YEAR_FIRST.matcher(text);
        if (yearFirst.matches()) {
            return ifItExists(yearFirst.group(1), yearFirst.group(2), yearFirst.group(3));
        }
        Matcher yearLast = YEAR_LAST.matcher(text);
        if (yearLast.matches()) {
            return Stream.concat(
                    ifItExists(yearLast.group(3), yearLast.group(2), yearLast.group(1)),
                    ifItExists(yearLast.group(3), yearLast.group(1), yearLast.group(2)));
        }
        return Stream.empty();
    }

    private static Stream<LocalDate> ifItExists(String year, String month, String day) {
        try {
            return Stream.of(LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day)));
        } catch (DateTimeException e) {
            return Stream.empty();
        }
    }
}
