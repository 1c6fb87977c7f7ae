package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs a system inside a Spring Boot application, as its users do. */
final class SpringHost {

    private SpringHost() {}

    static ConfigurableApplicationContext run(
            Class<?> application, DeliveryLog deliveryLog, Map<String, Object> properties) {
        return new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties)
                .properties(tlsProperties())
                .initializers(context -> context.getBeanFactory().registerSingleton("deliveryLog", deliveryLog))
                .run(
                        "--spring.application.name=bench",
                        "--spring.data.redis.host=" + RedisAddress.HOST,
                        "--spring.data.redis.port=" + RedisAddress.port());
    }

    private static Map<String, Object> tlsProperties() {
        return RedisAddress.certificate()
                .map(certificate -> Map.<String, Object>of(
                        "spring.data.redis.ssl.bundle",
                        "redis",
                        "spring.ssl.bundle.pem.redis.truststore.certificate",
                        "file:" + certificate))
                .orElse(Map.of());
    }
}
