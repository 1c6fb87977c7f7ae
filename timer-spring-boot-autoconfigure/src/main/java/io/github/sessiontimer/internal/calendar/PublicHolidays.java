package io.github.sessiontimer.internal.calendar;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Year;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The public holidays of a region, from Jollyday. All years are worked out at once, so that no deadline waits for that
 * library, and all calendars share them.
 */
final class PublicHolidays {

    static final String ARTIFACT = "de.focus-shift:jollyday-jackson (version 1)";

    private static final Map<String, PublicHolidays> BY_CODE = new ConcurrentHashMap<>();

    private final String code;
    private final Set<LocalDate> dates;

    private PublicHolidays(String code, Set<LocalDate> dates) {
        this.code = code;
        this.dates = dates;
    }

    static PublicHolidays of(String region) {
        String code = TypedText.clean(region).replaceAll(" ?[-_/ ] ?", "-").toUpperCase(Locale.ROOT);
        // Jollyday looks for its parts once, through whichever thread comes first.
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        thread.setContextClassLoader(PublicHolidays.class.getClassLoader());
        try {
            return BY_CODE.computeIfAbsent(code, first -> new PublicHolidays(code, Jollyday.datesOf(code)));
        } catch (CalendarTextException e) {
            throw e.about("The region " + CalendarTextException.quote(region));
        } finally {
            thread.setContextClassLoader(loader);
        }
    }

    boolean contains(LocalDate date) {
        return dates.contains(date);
    }

    @Override
    public String toString() {
        return code;
    }

    /** Loaded only when the library is there. */
    private static final class Jollyday {

        static Set<LocalDate> datesOf(String code) {
            List<String> parts = List.of(code.toLowerCase(Locale.ROOT).split("-", -1));
            HolidayManager manager = managerOf(parts.get(0));
            // Jollyday would take an unknown subdivision for the whole country.
            CalendarHierarchy level = manager.getCalendarHierarchy();
            String[] subdivisions = new String[parts.size() - 1];
            for (int i = 1; i < parts.size(); i++) {
                level = subdivision(level, String.join("-", parts.subList(0, i)), parts.get(i));
                subdivisions[i - 1] = level.getId();
            }
            Set<LocalDate> dates = new HashSet<>();
            for (int year = CalendarRules.FIRST_YEAR; year <= CalendarRules.LAST_YEAR; year++) {
                for (Holiday holiday : manager.getHolidays(Year.of(year), subdivisions)) {
                    if (holiday.getType() == HolidayType.PUBLIC_HOLIDAY) {
                        dates.add(holiday.getDate());
                        // Christmas on a Saturday gives a free Monday, and is still Christmas.
                        if (holiday.getActualDate().getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0) {
                            dates.add(holiday.getActualDate());
                        }
                    }
                }
            }
            return dates;
        }

        private static HolidayManager managerOf(String country) {
            if (country.equals("false")) {
                throw new CalendarTextException(
                        "is what YAML makes of NO without quotes",
                        "Write Norway as \"NO\". For no holidays, remove the key.");
            }
            Set<String> known = HolidayManager.getSupportedCalendarCodes();
            if (known.stream().noneMatch(country::equalsIgnoreCase)) {
                throw new CalendarTextException(
                        "names no country whose holidays Jollyday knows",
                        "Write an ISO 3166 code such as DE-BY or GB-ENG, or use holidays-file. Known: "
                                + list("", known.stream().filter(one -> one.length() == 2)));
            }
            try {
                return HolidayManager.getInstance(ManagerParameters.create(country));
            } catch (IllegalStateException | LinkageError e) {
                throw new CalendarTextException(
                        "needs Jollyday, which cannot load its holidays: " + e, "Add the dependency " + ARTIFACT + ".");
            }
        }

        private static CalendarHierarchy subdivision(CalendarHierarchy parent, String parentCode, String id) {
            Map<String, CalendarHierarchy> children = parent.getChildren();
            return children.values().stream()
                    .filter(child -> child.getId().equalsIgnoreCase(id))
                    .findFirst()
                    .orElseThrow(() -> new CalendarTextException(
                            "names a subdivision that Jollyday does not know",
                            "Use one of: "
                                    + list(
                                            parentCode + ", ",
                                            children.keySet().stream().map(child -> parentCode + "-" + child))));
        }

        private static String list(String first, Stream<String> codes) {
            return (first + codes.sorted().collect(Collectors.joining(", ")))
                            .replaceFirst(", $", "")
                            .toUpperCase(Locale.ROOT)
                    + ".";
        }
    }
}
