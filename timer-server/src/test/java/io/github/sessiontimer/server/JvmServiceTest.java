package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.actuator;
import static io.github.sessiontimer.server.Server.awaitEnd;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.receiver;
import static io.github.sessiontimer.server.Server.redis;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.server.Receiver.Hook;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A JVM service in the server's namespace. */
class JvmServiceTest {

    private static ConfigurableApplicationContext service;

    private final String id = newId();

    record Order(long number, String item) {}

    @EnableAutoConfiguration
    static class Shop {
        final BlockingQueue<Order> expired = new LinkedBlockingQueue<>();

        @OnSessionTimeout("in-jvm")
        void on(SessionTimeoutEvent event) {
            expired.add(event.payload(Order.class));
        }
    }

    @BeforeAll
    static void startService() {
        service = new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.NONE)
                .properties(new HashMap<String, Object>(redis.properties()))
                .run(
                        "--spring.config.location=classpath:timers.yml",
                        "--spring.application.name=shop",
                        "--session-timer.workers=2");
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    private Hook fireWith(Object payload) throws Exception {
        StartOptions now = StartOptions.defaults().timeout(Duration.ZERO);
        service.getBean(SessionTimerService.class).timer("idle").start(id, now.payload(payload));
        Hook hook = receiver.next(id).acknowledge();
        awaitEnd("idle", id);
        return hook;
    }

    @Test
    void aTimerWithoutAWebhookGoesToTheServiceThatListensToIt() throws Exception {
        post("/timers/in-jvm/start", "{'sessionId': '%s', 'payload': {'number': 9007199254740993, 'item': 'tea'}}", id);

        assertThat(service.getBean(Shop.class).expired.poll(60, TimeUnit.SECONDS))
                .isEqualTo(new Order(9007199254740993L, "tea"));
        assertThat(actuator("/sessiontimers").json().at("/timers/in-jvm/listeners/timeout"))
                .hasToString("[]");
    }

    @Test
    void aServicesTimerReachesTheWebhookWithItsPayload() throws Exception {
        assertThat(fireWith(new Order(9007199254740993L, "tea")).body())
                .contains("\"payload\":{\"number\":9007199254740993,\"item\":\"tea\"}");
    }

    @Test
    void bytesThatAreNotExactlyOneJsonValueGoAsBase64() throws Exception {
        for (String bytes : List.of("hello", "", "1 2", "{\"a\": 1}, \"admin\": true", "\"open", "\"é\"", "[1,]")) {
            Hook hook = fireWith(bytes.getBytes(ISO_8859_1));
            assertThat(hook.data().has("payload")).as(bytes).isFalse();
            assertThat(Base64.getDecoder()
                            .decode(hook.data().get("payloadBase64").asString()))
                    .isEqualTo(bytes.getBytes(ISO_8859_1));
        }
    }
}
