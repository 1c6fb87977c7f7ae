package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.Ledger;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs a system inside a Spring Boot application, as its users do. */
final class Host {

    private Host() {}

    static ConfigurableApplicationContext run(Class<?> application, Ledger ledger, Map<String, Object> properties) {
        return new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties)
                .initializers(context -> context.getBeanFactory().registerSingleton("ledger", ledger))
                .run(
                        "--spring.application.name=bench",
                        "--spring.data.redis.host=" + Address.HOST,
                        "--spring.data.redis.port=" + Address.port());
    }
}
