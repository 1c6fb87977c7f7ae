package io.github.sessiontimer.sample;

import io.github.sessiontimer.testing.RedisServer;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the sample as it runs in production, with its timers in Redis and on real time, but with short stages. */
public final class Instance {

    private Instance() {}

    public static ConfigurableApplicationContext start(RedisServer redis, int port, String... properties) {
        Stream<String> own = Stream.of(
                "server.port=" + port,
                "spring.data.redis.host=" + redis.host(),
                "spring.data.redis.port=" + redis.port(),
                "session-timer.timers.customer-idle.stages[0].name=warn",
                "session-timer.timers.customer-idle.stages[0].after=200ms",
                "session-timer.timers.customer-idle.stages[1].name=close",
                "session-timer.timers.customer-idle.stages[1].after=200ms");
        return SpringApplication.run(
                ChatApplication.class,
                Stream.concat(own, Stream.of(properties)).map("--"::concat).toArray(String[]::new));
    }
}
