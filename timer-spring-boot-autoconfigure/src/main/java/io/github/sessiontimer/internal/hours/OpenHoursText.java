package io.github.sessiontimer.internal.hours;

import io.github.sessiontimer.BusinessHours;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads opening hours, such as {@code mon-fri 09:00-12:00, 13:00-17:00; sat,sun 10:00-14:00}: days, then their spans,
 * then the next days.
 *
 * <p>The entries of a list are read as one text, because YAML cuts {@code [sat,sun 10:00-14:00]} at its comma.
 */
public final class OpenHoursText {

    private static final String FIX = "Write days and then times, such as \"mon-fri 09:00-17:00\".";
    private static final Pattern TOKEN = Pattern.compile("(?<separator>[ ,;:&/+]+|and\\b)"
            + "|(?<span>" + TimeSpanText.PATTERN + ")"
            + "|(?<firstDay>\\p{L}+)\\.?(?: ?- ?(?<lastDay>\\p{L}+)\\.?)?"
            + "|[^ ,;]+");

    private final BusinessHours.Builder calendar;
    private final Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);

    /** The latest span of {@link #days}, or null while they have none. */
    private @Nullable TimeSpanText latestSpan;

    public OpenHoursText(BusinessHours.Builder calendar) {
        this.calendar = calendar;
    }

    /** Reads the next entry of the list into the calendar. */
    public void read(String entry) {
        Matcher token = TOKEN.matcher(TypedText.clean(entry).replaceAll(" (to|through|thru|until) ", "-"));
        while (token.find()) {
            if (token.group("span") != null) {
                addSpan(token.group());
            } else if (token.group("firstDay") != null) {
                addDays(token.group("firstDay"), token.group("lastDay"));
            } else if (token.group("separator") == null) {
                String hint = token.group().matches("[0-9]{2,4}") ? " YAML turns a lone 9:00 into the number 540." : "";
                throw new CalendarTextException("has '" + token.group() + "', which is no span of time", FIX + hint);
            }
        }
    }

    /** Checks that the last entry left no days without times. */
    public void finish() {
        if (latestSpan == null) {
            throw new CalendarTextException("ends without times", FIX + " A whole day is 00:00-24:00.");
        }
    }

    private void addDays(String first, @Nullable String last) {
        if (latestSpan != null) {
            days.clear();
            latestSpan = null;
        }
        DayOfWeek day = day(first);
        DayOfWeek lastDay = last == null ? day : day(last);
        if (last != null && lastDay == day) {
            throw new CalendarTextException(
                    "has '" + first + "-" + last + "', which could be one day or the whole week",
                    "Write the day once, or mon-sun.");
        }
        days.add(day);
        while (day != lastDay) {
            day = day.plus(1);
            days.add(day);
        }
    }

    private static DayOfWeek day(String word) {
        String beginning = word.replaceFirst("(?<=day|wed)s$", "");
        for (DayOfWeek day : DayOfWeek.values()) {
            if (beginning.length() >= 2 && day.name().toLowerCase(Locale.ROOT).startsWith(beginning)) {
                return day;
            }
        }
        throw new CalendarTextException(
                "has '" + word + "', which is no day of the week",
                "Use mon, tue, wed, thu, fri, sat and sun, or a range such as mon-fri. Leave out days that are closed.");
    }

    private void addSpan(String text) {
        TimeSpanText span = TimeSpanText.read(text);
        if (days.isEmpty()) {
            throw new CalendarTextException("has no days before '" + text + "'", FIX);
        }
        // As in "9:00-12:00, 1:00-5:00", and in a lone "1:00-5:00": few desks open before six in the morning.
        boolean goesBack = latestSpan != null
                && text.matches("[1-9][:.][^ap]*")
                && span.to().isBefore(latestSpan.from());
        if (goesBack || text.matches("[1-5][:.][^ap]*- ?([1-9]|1[0-2])[:.][^ap]*")) {
            LocalTime afternoon = span.from().plusHours(12);
            throw new CalendarTextException(
                    "has '" + text + (goesBack ? "' after a later span, so it" : "', which")
                            + " could be before or after noon",
                    "Use the 24-hour clock with two digits: begin at %s or %s.".formatted(span.from(), afternoon));
        }
        days.forEach(day -> calendar.open(day, span.from(), span.to()));
        latestSpan = span;
    }
}
