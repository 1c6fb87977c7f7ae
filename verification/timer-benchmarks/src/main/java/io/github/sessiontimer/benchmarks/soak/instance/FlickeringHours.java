package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The calendar of {@link Sla#IN_OPEN_TIME}. A whole week of it would slow each start, so it has the minutes around now. */
final class FlickeringHours implements BusinessHoursResolver {
    private final Map<Instant, BusinessHours> byMinute = new ConcurrentHashMap<>();

    FlickeringHours() {
        // A JVM that has only just started could take longer for it than a call may wait.
        resolve("");
    }

    @Override
    public BusinessHours resolve(String name) {
        return byMinute.computeIfAbsent(Instant.now().truncatedTo(ChronoUnit.MINUTES), FlickeringHours::around);
    }

    private static BusinessHours around(Instant instant) {
        BusinessHours.Builder hours = BusinessHours.in(ZoneOffset.UTC);
        OffsetDateTime now = instant.atOffset(ZoneOffset.UTC);
        for (OffsetDateTime from = now.minusMinutes(10);
                from.isBefore(now.plusMinutes(10));
                from = from.plus(Sla.PERIOD, ChronoUnit.MICROS)) {
            hours.open(
                    from.getDayOfWeek(), from.toLocalTime(), from.toLocalTime().plus(Sla.OPEN, ChronoUnit.MICROS));
        }
        return hours.build();
    }
}
