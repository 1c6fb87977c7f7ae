package io.github.sessiontimer.operator;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.SessionTimeoutEvent;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

/** A support desk on loopback, with a login. Its timer {@code invoice} fails until a session is mended. */
@EnableAutoConfiguration
class Desk {

    /** A session whose {@code sla} fails, and is tried again an hour later. */
    static final String UNREACHABLE = "unreachable";

    final Set<String> handled = ConcurrentHashMap.newKeySet();
    final Set<String> mended = ConcurrentHashMap.newKeySet();

    /** The handlers of {@code default} hang until this is complete. */
    volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    static SpringApplicationBuilder builder(Map<String, String> redis) {
        return Hosts.builder(Hosts.Tracing.OFF, redis, Desk.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.security.user.password=secret",
                        "management.endpoints.web.exposure.include=sessiontimers",
                        "logging.level.io.github.sessiontimer=off",
                        "session-timer.namespace=desk",
                        "session-timer.keep-history=1h",
                        "session-timer.command-timeout=10s",
                        "session-timer.timers.sla.stages[0].name=remind",
                        "session-timer.timers.sla.stages[0].after=3h",
                        "session-timer.timers.sla.stages[1].name=breach",
                        "session-timer.timers.sla.stages[1].after=1h",
                        "session-timer.timers.reply.stages-from=start",
                        "session-timer.timers.reply.stages[0].name=remind",
                        "session-timer.timers.reply.stages[0].after=3h",
                        "session-timer.timers.reply.stages[1].name=breach",
                        "session-timer.timers.reply.stages[1].after=4h",
                        "session-timer.timers.invoice.timeout=0s",
                        "session-timer.timers.invoice.retry.max-attempts=1");
    }

    /** Every calendar is open for one hour a week, three days from now. */
    @Bean
    BusinessHoursResolver hours() {
        DayOfWeek day = LocalDate.now(ZoneOffset.UTC).plusDays(3).getDayOfWeek();
        return name -> BusinessHours.in(ZoneOffset.UTC)
                .open(day, LocalTime.of(9, 0), LocalTime.of(10, 0))
                .build();
    }

    @OnSessionTimeout("default")
    void closeChat(SessionTimeoutEvent event) {
        gate.join();
        handled.add(event.sessionId());
    }

    @OnSessionTimeout("sla")
    void escalate(SessionTimeoutEvent event) {
        if (event.sessionId().equals(UNREACHABLE)) {
            throw new RetryAfterException(Duration.ofHours(1));
        }
        handled.add(event.sessionId());
    }

    @OnSessionTimeout("invoice")
    void sendInvoice(SessionTimeoutEvent event) {
        if (!mended.contains(event.sessionId())) {
            throw new IllegalStateException("No address for " + event.sessionId());
        }
        handled.add(event.sessionId());
    }
}
