package io.github.sessiontimer.internal.calendar;

import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an opening and a closing time, such as {@code 9:00-17:00}, {@code 9am-5pm} or {@code 2-6 pm}. */
final class TimeSpanText {

    private static final Pattern TIME =
            Pattern.compile("(?:12 ?)?(noon|midnight)|([0-9]{1,2})(?:[:.h]?([0-9]{2})(?::00|(?<=:59):59)?)?"
                    + "(?: ?(?:([ap])(?:\\.? ?m)?|h|hrs|uhr)(?!\\p{L})\\.?)?");

    /** Finds the text that {@link #read} takes. */
    static final String PATTERN = "(?:" + TIME + ") ?- ?(?:" + TIME + ")(?!(?<=[0-9])[0-9:])";

    private static final Pattern OF_24_HOUR_CLOCK = Pattern.compile("(^|- ?)(1[3-9]|2[0-4])(?![0-9])|[0-9 ]u?h");
    private static final LocalTime LAST_MINUTE = LocalTime.of(23, 59);

    private TimeSpanText() {}

    /** Returns whether the span has an hour or an ending that only the 24-hour clock has. */
    static boolean shows24HourClock(String text) {
        return OF_24_HOUR_CLOCK.matcher(text).find();
    }

    /**
     * @param before the span that the same days were given just before this one
     * @param on24HourClock whether a span of the same text shows that clock, so that "9-12" is in the morning
     */
    static OpenSpan read(String text, @Nullable OpenSpan before, boolean on24HourClock) {
        Time writtenFrom = Time.read(text.substring(0, text.indexOf('-')).strip());
        Time writtenTo = Time.read(text.substring(text.indexOf('-') + 1).strip());
        Time from = writtenFrom.asOpeningFor(writtenTo);
        Time to = writtenTo.asClosingFor(writtenFrom);
        if (from.hour() == 24) {
            throw CalendarTextException.has(text, "opens at the end of the day", "Open at 00:00 on the next day.");
        }
        if (couldBeAfternoon(from, to, on24HourClock)) {
            LocalTime afternoon = to.hour() < 12 ? to.value().plusHours(12) : to.value();
            String example = to.value().isAfter(from.value())
                            && from.fitsEitherHalf()
                            && to.hour() < 12
                            && to.half() == null
                    ? "%s-%s or %s-%s"
                            .formatted(from.value(), to.value(), from.value().plusHours(12), afternoon)
                    : from.value() + "-"
                            + (to.value().isAfter(from.value()) || to.half() != null ? to.value() : afternoon);
            throw CalendarTextException.has(
                    text,
                    "could be before or after noon",
                    "Write am or pm at both ends, or use the 24-hour clock with two digits and minutes, such as "
                            + example + ".");
        }
        if (from.value().equals(to.value()) && !to.value().equals(LocalTime.MIDNIGHT)) {
            throw CalendarTextException.has(
                    text, "could be empty or 24 hours long", "Write a whole day as 00:00-24:00.");
        }
        // Forms that cannot take 24:00 end the day at 23:59.
        OpenSpan span = OpenSpan.of(from.value(), to.value().equals(LAST_MINUTE) ? LocalTime.MIDNIGHT : to.value());
        // As in "9:00-12:00, 1:00-5:00", and in a lone "1:00-5:00": few desks open before six in the morning.
        boolean unmarked = from.fitsEitherHalf() && !from.leadingZero() && to.half() == null;
        boolean goesBack = unmarked
                && from.hour() < 10
                && before != null
                && (span.to() < before.from() || (span.from() < before.from() && to.hour() < 12));
        if (goesBack || (unmarked && from.hour() < 6 && to.fitsEitherHalf() && !to.leadingZero())) {
            throw new CalendarTextException(
                    "has '" + text + (goesBack ? "' after a later span, so it" : "', which")
                            + " could be before or after noon",
                    "Use the 24-hour clock with two digits: begin at %s or %s."
                            .formatted(from.value(), from.value().plusHours(12)));
        }
        return span;
    }

    /** Returns whether the writer may have had a 12-hour clock in mind, and left out am or pm. */
    private static boolean couldBeAfternoon(Time from, Time to, boolean on24HourClock) {
        if (from.half() != null || to.half() != null) {
            return from.fitsEitherHalf() || to.fitsEitherHalf();
        }
        if (!from.fitsEitherHalf() || !to.fitsEitherHalf()) {
            return false;
        }
        boolean runsIntoNextDay = to.value().isBefore(from.value());
        boolean bareHours = !from.hasMinutes() || !to.hasMinutes();
        return (bareHours && !on24HourClock) || (runsIntoNextDay && !to.leadingZero());
    }

    /** One end of a span. Its {@code half} is "a" for am and "p" for pm. */
    private record Time(
            int hour,
            int minute,
            boolean hasMinutes,
            boolean leadingZero,
            @Nullable String half) {

        static Time read(String text) {
            Matcher parts = TIME.matcher(text);
            if (parts.matches()) {
                String minutes = parts.group(3);
                Time time = parts.group(1) != null
                        ? new Time(12, 0, true, false, parts.group(1).equals("noon") ? "p" : "a")
                        : new Time(
                                Integer.parseInt(parts.group(2)),
                                minutes == null ? 0 : Integer.parseInt(minutes),
                                minutes != null,
                                text.startsWith("0"),
                                parts.group(4));
                if (time.exists()) {
                    return time;
                }
            }
            throw CalendarTextException.has(
                    text,
                    "is no time of day",
                    "Use 00:00 to 24:00. A span such as 22:00-06:00 runs into the next day.");
        }

        /** "2-6 pm" opens at 2 pm, and "9-5 pm" at 9 am: at the last such time before it closes. */
        Time asOpeningFor(Time to) {
            if (!fitsEitherHalf() || to.half() == null) {
                return this;
            }
            String chosen = minuteOfHalf() < to.minuteOfHalf() ? to.half() : otherThan(to.half());
            // "08:00-10pm" may well be on the 24-hour clock.
            return leadingZero && chosen.equals("p") ? this : in(chosen);
        }

        /** "9am-5" closes at 5 pm. "9am-11" could close at either. */
        Time asClosingFor(Time from) {
            return fitsEitherHalf() && from.half() != null && minuteOfHalf() <= from.minuteOfHalf()
                    ? in(otherThan(from.half()))
                    : this;
        }

        private static String otherThan(String half) {
            return half.equals("a") ? "p" : "a";
        }

        private Time in(String chosen) {
            return new Time(hour, minute, hasMinutes, leadingZero, chosen);
        }

        private int minuteOfHalf() {
            return hour % 12 * 60 + minute;
        }

        private boolean exists() {
            return minute < 60 && (half == null ? hour * 60 + minute <= 24 * 60 : hour >= 1 && hour <= 12);
        }

        boolean fitsEitherHalf() {
            return half == null && hour >= 1 && hour <= 12;
        }

        LocalTime value() {
            return LocalTime.of(half == null ? hour % 24 : hour % 12 + (half.equals("p") ? 12 : 0), minute);
        }
    }
}
