package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.simulation.check.OpenHours;
import io.github.sessiontimer.simulation.check.Times;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Makes calendars that open and close within seconds, each as the library and as the checker has it. */
public final class Almanac {

    public static final List<String> NAMES = List.of("east", "west");

    /** From then on, a calendar is open for the rest of the week. */
    private static final long LAST_CLOSING = 240;

    private final Dice dice;
    private final IdentityHashMap<BusinessHours, OpenHours> twins = new IdentityHashMap<>();
    private final Map<String, BusinessHours> latest = new HashMap<>();

    Almanac(Dice dice) {
        this.dice = dice;
        NAMES.forEach(this::edit);
    }

    public void edit(String name) {
        BusinessHours.Builder week = BusinessHours.in(ZoneOffset.UTC);
        List<OpenHours.Closure> closures = new ArrayList<>();
        long opens = 0;
        while (opens < LAST_CLOSING) {
            long closes = opens + dice.between(2, 9);
            week.open(DayOfWeek.MONDAY, LocalTime.ofSecondOfDay(opens), LocalTime.ofSecondOfDay(closes));
            opens = closes + dice.between(1, 3);
            closures.add(new OpenHours.Closure(Times.ZERO + closes * SECOND, Times.ZERO + opens * SECOND));
        }
        for (DayOfWeek day : DayOfWeek.values()) {
            week.open(day, LocalTime.ofSecondOfDay(day == DayOfWeek.MONDAY ? opens : 0), LocalTime.MIDNIGHT);
        }
        BusinessHours calendar = week.build();
        twins.put(calendar, new OpenHours(closures));
        latest.put(name, calendar);
    }

    public BusinessHours latest(String name) {
        return latest.get(name);
    }

    OpenHours twinOf(BusinessHours calendar) {
        return twins.get(calendar);
    }
}
