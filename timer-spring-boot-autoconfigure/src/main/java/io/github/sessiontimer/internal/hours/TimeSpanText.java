package io.github.sessiontimer.internal.hours;

import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An opening and a closing time, read from text such as {@code 9:00-17:00} or {@code 9am-5pm}. */
record TimeSpanText(LocalTime from, LocalTime to) {

    private static final Pattern TIME =
            Pattern.compile("([0-9]{1,2})(?:[:.]([0-9]{2})(?::00)?)? ?(?:([ap])\\.?m\\b\\.?)?");

    /** Finds the text that {@link #read} takes. */
    static final String PATTERN = TIME + " ?- ?" + TIME + "(?![0-9:])";

    static TimeSpanText read(String text) {
        Time from = Time.read(text.substring(0, text.indexOf('-')).strip());
        Time to = Time.read(text.substring(text.indexOf('-') + 1).strip());
        TimeSpanText span = new TimeSpanText(from.value(), to.value());
        if (from.hour() == 24) {
            throw new CalendarTextException(
                    "has '" + text + "', which opens at the end of the day", "Open at 00:00 on the next day.");
        }
        if (couldBeAfternoon(from, to)) {
            LocalTime afternoon = to.hour() < 12 ? span.to().plusHours(12) : span.to();
            throw new CalendarTextException(
                    "has '" + text + "', which could be before or after noon",
                    "Use the 24-hour clock with two digits and minutes, such as %s-%s."
                            .formatted(span.from(), span.to().isAfter(span.from()) ? span.to() : afternoon));
        }
        if (span.from().equals(span.to()) && !span.to().equals(LocalTime.MIDNIGHT)) {
            throw new CalendarTextException(
                    "has '" + text + "', which could be empty or 24 hours long", "Write a whole day as 00:00-24:00.");
        }
        return span;
    }

    /** Returns whether the writer may have had a 12-hour clock in mind, and left out am or pm. */
    private static boolean couldBeAfternoon(Time from, Time to) {
        if (from.half() != null || to.half() != null) {
            return from.fitsEitherHalf() || to.fitsEitherHalf();
        }
        if (!from.fitsEitherHalf() || !to.fitsEitherHalf()) {
            return false;
        }
        boolean runsIntoNextDay = to.value().isBefore(from.value());
        return !from.hasMinutes() || !to.hasMinutes() || (runsIntoNextDay && !to.leadingZero());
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
                String minutes = parts.group(2);
                Time time = new Time(
                        Integer.parseInt(parts.group(1)),
                        minutes == null ? 0 : Integer.parseInt(minutes),
                        minutes != null,
                        text.startsWith("0"),
                        parts.group(3));
                if (time.exists()) {
                    return time;
                }
            }
            throw new CalendarTextException(
                    "has '" + text + "', which is no time of day",
                    "Use 00:00 to 24:00. A span such as 22:00-06:00 runs into the next day.");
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
