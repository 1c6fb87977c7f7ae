package io.github.sessiontimer.benchmarks.systems;

import static io.github.sessiontimer.benchmarks.subject.Timers.LONG_TIMEOUT;
import static io.github.sessiontimer.benchmarks.systems.ChatDesk.WITH_PAYLOAD;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.context.annotation.Bean;

/**
 * A {@link ChatDesk} whose chats belong to 1,000 tenants. Each tenant has its own times for the stages of both timers,
 * and its own business hours, which a resolver finds in a map.
 */
public final class TenantDesk {

    private static final int TENANTS = 1000;
    private static final int HOLIDAYS = 10;
    private static final List<String> ZONES = List.of(
            "Europe/Berlin",
            "Europe/London",
            "America/New_York",
            "America/Sao_Paulo",
            "Asia/Kolkata",
            "Asia/Tokyo",
            "Australia/Sydney");

    private TenantDesk() {}

    public static void main(String[] args) {
        List<ChatDesk.Rules> rules =
                IntStream.range(0, TENANTS).mapToObj(TenantDesk::rulesOf).toList();
        Subject.serve(deliveryLog -> new ChatDesk(
                deliveryLog, WithCalendars.class, chat -> rules.get(Math.floorMod(chat.hashCode(), TENANTS))));
    }

    private static String nameOf(int tenant) {
        return "tenant-" + tenant;
    }

    private static ChatDesk.Rules rulesOf(int tenant) {
        StartOptions options = WITH_PAYLOAD.hours(nameOf(tenant));
        Duration wait = LONG_TIMEOUT.plusSeconds(tenant);
        return new ChatDesk.Rules(
                options.stage("warn", wait).stage("close", Duration.ofSeconds(60L + tenant)), options.timeout(wait));
    }

    private static BusinessHours calendarOf(int tenant) {
        ZoneId zone = ZoneId.of(ZONES.get(tenant % ZONES.size()));
        BusinessHours.Builder calendar = BusinessHours.in(zone);
        LocalTime opens = LocalTime.of(7, 0).plusMinutes(tenant / ZONES.size());
        for (DayOfWeek day : EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY)) {
            calendar.open(day, opens, opens.plusHours(8));
        }
        for (int i = 0; i < HOLIDAYS; i++) {
            calendar.closed(LocalDate.now(zone).plusDays(tenant % 36 + 36L * i));
        }
        return calendar.build();
    }

    static class WithCalendars extends ChatDesk.Application {

        WithCalendars(DeliveryLog deliveryLog) {
            super(deliveryLog);
        }

        @Bean
        BusinessHoursResolver calendars() {
            Map<String, BusinessHours> byName = IntStream.range(0, TENANTS)
                    .boxed()
                    .collect(Collectors.toMap(TenantDesk::nameOf, TenantDesk::calendarOf));
            return byName::get;
        }
    }
}
