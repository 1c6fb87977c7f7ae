package io.github.sessiontimer.benchmarks.orders;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.testing.Ports;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A Spring Boot application with the outbox, and nothing else, so that it starts quickly. */
public final class OutboxHost {

    private OutboxHost() {}

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
    static class Application {}

    record Listener(Consumer<SessionTimeoutEvent> handler) {

        @EventListener
        void onTimeout(SessionTimeoutEvent event) {
            handler.accept(event);
        }
    }

    /** Its namespace is "orders". */
    public static ConfigurableApplicationContext run(
            OrderDatabase database, int redisPort, Consumer<SessionTimeoutEvent> handler, String... properties) {
        return new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "session-timer.namespace=orders",
                        "session-timer.outbox.enabled=true",
                        "session-timer.outbox.initialize-schema=always")
                .properties(properties)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(DataSource.class, database::pool);
                    beans.registerBean(Listener.class, () -> new Listener(handler));
                    beans.registerBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(Ports.LOOPBACK, redisPort));
                })
                .run();
    }
}
