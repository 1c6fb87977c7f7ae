package io.github.sessiontimer.internal.calendar;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a calendar's zone: a region such as {@code Europe/Berlin}, UTC, or an offset from it. */
public final class ZoneText {

    private static final Set<String> UTC = Set.of("utc", "gmt", "z");
    private static final String FIX = "Write a region and city, such as Europe/Berlin or America/Chicago, or UTC.";

    private ZoneText() {}

    public static ZoneId read(String written) {
        String text = TypedText.clean(written).replaceAll(" ?([/+-]) ?", "$1").replace(' ', '_');
        if (text.matches("[+-]?[0-9]+")) {
            throw new CalendarTextException(
                    "is a number, which is what YAML makes of an offset without quotes",
                    FIX + " Write a fixed offset as UTC+10:00.");
        }
        if (text.matches("[a-z]{1,2}t|[a-z]{1,3}[sd]t|ms[dk]") && !UTC.contains(text)) {
            throw new CalendarTextException(
                    "is an abbreviation, which can stand for several zones, with or without summer time", FIX);
        }
        List<String> regions = ZoneId.getAvailableZoneIds().stream().sorted().toList();
        for (String region : regions) {
            if (region.equalsIgnoreCase(text)) {
                return ZoneId.of(region);
            }
        }
        try {
            return ZoneId.of(text.toUpperCase(Locale.ROOT).replaceFirst("([+-])([0-9]:)", "$10$2"));
        } catch (DateTimeException e) {
            String city = "/" + text.substring(text.lastIndexOf('/') + 1);
            throw new CalendarTextException(
                    "is no time zone",
                    regions.stream()
                            .filter(region -> region.toLowerCase(Locale.ROOT).endsWith(city))
                            .findFirst()
                            .map(region -> "Did you mean " + region + "?")
                            .orElse(FIX));
        }
    }
}
