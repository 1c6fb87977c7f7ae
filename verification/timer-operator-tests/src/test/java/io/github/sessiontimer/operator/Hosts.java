package io.github.sessiontimer.operator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts applications on a class path that has two tracers, of which each may use at most one. */
final class Hosts {

    /** Each with its auto-configurations in Spring Boot 3.5 and 4. */
    enum Tracing {
        BRAVE(
                "org.springframework.boot.actuate.autoconfigure.tracing.BraveAutoConfiguration",
                "org.springframework.boot.micrometer.tracing.brave.autoconfigure.BraveAutoConfiguration"),
        OPEN_TELEMETRY(
                "org.springframework.boot.actuate.autoconfigure.tracing.OpenTelemetryTracingAutoConfiguration",
                "org.springframework.boot.micrometer.tracing.opentelemetry.autoconfigure.OpenTelemetryTracingAutoConfiguration"),
        OFF;

        private final String names;

        Tracing(String... names) {
            this.names = String.join(",", names);
        }
    }

    private Hosts() {}

    static SpringApplicationBuilder builder(Tracing tracing, Map<String, String> redis, Class<?>... sources) {
        List<String> excluded = new ArrayList<>();
        for (Tracing other : List.of(Tracing.BRAVE, Tracing.OPEN_TELEMETRY)) {
            if (other != tracing) {
                excluded.add(other.names);
            }
        }
        return new SpringApplicationBuilder(sources)
                .bannerMode(Banner.Mode.OFF)
                .properties(Map.<String, Object>copyOf(redis))
                .properties("logging.level.root=warn", "spring.autoconfigure.exclude=" + String.join(",", excluded));
    }
}
