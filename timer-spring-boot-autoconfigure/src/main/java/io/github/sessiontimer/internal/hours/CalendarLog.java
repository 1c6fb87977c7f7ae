package io.github.sessiontimer.internal.hours;

import io.github.sessiontimer.BusinessHours;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Tells at start-up how each configured calendar was understood. */
public final class CalendarLog {

    private static final Log LOG = LogFactory.getLog(CalendarLog.class);
    private static final int DATES_SHOWN = 5;
    private static final int YEARS_SEARCHED = 30;

    private CalendarLog() {}

    public static void write(Map<String, BusinessHours> calendars, Instant now) {
        new TreeMap<>(calendars).forEach((name, hours) -> write(name, hours, LocalDate.ofInstant(now, hours.zone())));
    }

    private static void write(String name, BusinessHours hours, LocalDate today) {
        List<LocalDate> next = hours.closedDates(today, today.plusYears(YEARS_SEARCHED));
        String dates = next.stream().limit(DATES_SHOWN).map(LocalDate::toString).collect(Collectors.joining(", "));
        LOG.info("Business hours '%s': %s. Next closed dates: %s."
                .formatted(name, hours, next.isEmpty() ? "none" : dates));
        List<LocalDate> past = next.isEmpty() ? hours.closedDates(today.minusYears(YEARS_SEARCHED), today) : List.of();
        if (!past.isEmpty()) {
            LOG.warn(("All closed dates of the business hours '%s' are past; the last is %s. Add the coming ones,"
                            + " write those of every year as Dec 25, or set holidays.")
                    .formatted(name, past.get(past.size() - 1)));
        }
    }
}
