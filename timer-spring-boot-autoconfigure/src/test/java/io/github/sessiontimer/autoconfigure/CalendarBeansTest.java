package io.github.sessiontimer.autoconfigure;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.hours.Calendars;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class CalendarBeansTest {

    private static final BusinessHours TOKYO = BusinessHours.in(ZoneId.of("Asia/Tokyo"))
            .open(DayOfWeek.MONDAY, LocalTime.MIDNIGHT, LocalTime.NOON)
            .build();

    private final ApplicationContextRunner runner = Runners.inMemory()
            .withPropertyValues(
                    "session-timer.business-hours.desk.zone=Europe/Berlin",
                    "session-timer.business-hours.desk.open=mon-fri 09:00-17:00",
                    "session-timer.timers.sla.hours=tenant-7");

    /** Needs the timers, as a bean that also moves deadlines after an edit would. */
    static class TenantHours implements BusinessHoursResolver {

        final Map<String, BusinessHours> calendars = new HashMap<>();

        TenantHours(SessionTimerService timers) {}

        @Override
        public BusinessHours resolve(String name) {
            return calendars.get(name);
        }
    }

    @Test
    void withoutAResolverAnUnknownNameStopsStartUp() {
        runner.run(context -> assertRefused(context)
                .contains("session-timer.timers.sla.hours: tenant-7", "business-hours: desk", "BusinessHoursResolver"));
    }

    @Test
    void startUpLogsTheWeekAndTheNextClosedDates(CapturedOutput log) {
        runner.withBean(TenantHours.class)
                .withPropertyValues("session-timer.business-hours.desk.closed=2020-01-01, 2049-12-24..2049-12-27")
                .run(context -> assertThat(log)
                        .contains(
                                "Business hours 'desk': Europe/Berlin, open mon-fri 09:00-17:00. Next closed dates: 2049-12-24, 2049-12-27.")
                        .doesNotContain("are past"));
    }

    @Test
    void startUpWarnsWhenAllClosedDatesArePast(CapturedOutput log) {
        runner.withBean(TenantHours.class)
                .withPropertyValues("session-timer.business-hours.desk.closed=2020-01-01")
                .run(context -> assertThat(log).contains("'desk' are past; the last is 2020-01-01"));
    }

    @Test
    void theResolverIsAskedFirstAndEachTime() {
        runner.withBean(TenantHours.class).run(context -> {
            Calendars calendars = context.getBean(Calendars.class);
            assertThat(calendars.require("desk").zone()).isEqualTo(ZoneId.of("Europe/Berlin"));

            context.getBean(TenantHours.class).calendars.put("desk", TOKYO);

            assertThat(calendars.require("desk")).isSameAs(TOKYO);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> calendars.require("tenant-7"))
                    .withMessage("Unknown business hours 'tenant-7'. The BusinessHoursResolver returned null."
                            + " Declared under session-timer.business-hours: desk.");
        });
    }
}
