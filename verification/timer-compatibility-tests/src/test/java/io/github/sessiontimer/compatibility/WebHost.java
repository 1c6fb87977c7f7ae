package io.github.sessiontimer.compatibility;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.testing.Wait;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.time.Duration;
import java.util.Locale;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/** A service with Actuator that runs on either build. It makes two dead letters, and prints its metrics and its port. */
@EnableAutoConfiguration
public class WebHost {

    static final String READY = "Ready on port ";

    public static void main(String[] args) {
        ApplicationContext context = SpringApplication.run(WebHost.class, args);
        SessionTimerService timers = context.getBean(SessionTimerService.class);
        SessionTimerAdmin admin = context.getBean(SessionTimerAdmin.class);
        timers.start("c", StartOptions.defaults().group("g"));
        timers.timer("fragile").start("a", Duration.ZERO);
        timers.timer("fragile").start("b", Duration.ZERO);
        Wait.until(
                "both are dead letters",
                Duration.ofMinutes(2),
                () -> admin.deadLetters("fragile", 0).size() == 2);

        context.getBean(MeterRegistry.class).forEachMeter(meter -> print(meter.getId()));
        System.out.println(READY + context.getEnvironment().getProperty("local.server.port"));
    }

    /** The line that the host prints for one value of one tag. */
    static String metricLine(String name, String type, String tag, String value) {
        return "%s (%s) %s=%s".formatted(name, type, tag, value);
    }

    private static void print(Meter.Id meter) {
        String unit = meter.getBaseUnit() == null ? "" : " " + meter.getBaseUnit();
        String type = meter.getType().name().toLowerCase(Locale.ROOT) + unit;
        meter.getTags()
                .forEach(tag -> System.out.println(metricLine(meter.getName(), type, tag.getKey(), tag.getValue())));
    }

    @OnSessionTimeout("fragile")
    void onTimeout(SessionTimeoutEvent event) {
        throw new IllegalStateException("The database is away");
    }

    @Bean
    ObservationHandler<Observation.Context> observationPrinter() {
        return new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStop(Observation.Context context) {
                context.getAllKeyValues()
                        .forEach(key -> System.out.println(
                                metricLine(context.getName(), "observation", key.getKey(), key.getValue())));
            }
        };
    }
}
