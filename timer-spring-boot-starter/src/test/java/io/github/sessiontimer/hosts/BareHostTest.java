package io.github.sessiontimer.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisExtension;
import java.io.File;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.event.EventListener;
import org.springframework.util.ClassUtils;

/** Runs a JVM that really lacks the jars: a filtering class loader hides them from conditions, but not from linking. */
class BareHostTest {

    private static final String EXTRAS =
            "jackson|micrometer-(core|jakarta)|actuator|health|-metrics|-web|tomcat|reactor-netty"
                    + "|spring-boot-(http|servlet|reactor|micrometer)|jedis|jdbc|-test(?!-classes)";
    private static final String REDIS =
            "redis|lettuce|netty|reactor|reactive-streams|spring-boot-(data|transaction)|spring-(data|tx)";

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    @EnableAutoConfiguration
    static class Bare {

        public static void main(String[] args) {
            SessionTimerService timers = SpringApplication.run(Bare.class, args).getBean(SessionTimerService.class);
            for (String type : new String[] {"io.micrometer.core.instrument.Meter", "io.lettuce.core.RedisClient"}) {
                System.out.println(type + " " + ClassUtils.isPresent(type, null));
            }
            try {
                timers.start("object", StartOptions.defaults().payload(Map.of()));
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
            // The main thread is long gone by then, so the poller alone keeps the JVM alive.
            StartOptions options =
                    StartOptions.defaults().timeout(Duration.ofMillis(300)).payload("text");
            timers.change("chat").start("default", options).applyAfterCommit();
        }

        @EventListener
        void on(SessionTimeoutEvent event) {
            System.out.println("Timeout of " + event.sessionId() + " with " + event.payload(String.class));
        }
    }

    @Test
    void worksWithoutWebActuatorMicrometerOrJackson() {
        assertDeliversWithout(EXTRAS, redis.properties(), "RedisClient true");
    }

    @Test
    void theMemoryStoreWorksWithoutRedisOrTransactionsEither() {
        assertDeliversWithout(EXTRAS + "|" + REDIS, Map.of("session-timer.store", "memory"), "RedisClient false");
    }

    private static void assertDeliversWithout(String jars, Map<String, String> properties, String lettuce) {
        Pattern unwanted = Pattern.compile("(" + jars + ").*\\.jar$");
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> !unwanted.matcher(new File(entry).getName()).find())
                .collect(Collectors.joining(File.pathSeparator));
        try (JavaProcess host = JavaProcess.of(Bare.class)
                .jvmOptions("-cp", classPath, "-Dsession-timer.command-timeout=20s")
                .properties(properties)
                .start()) {
            host.awaitLine("Timeout of chat with text");
            assertThat(String.join("\n", host.lines()))
                    .contains("Meter false", lettuce, "Jackson is not on the class path");
        }
    }
}
