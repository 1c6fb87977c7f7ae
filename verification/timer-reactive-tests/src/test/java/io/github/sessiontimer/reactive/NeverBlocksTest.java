package io.github.sessiontimer.reactive;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.testing.RedisServer;
import io.micrometer.observation.ObservationRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs {@link ReactiveDesk} on a real Redis, with BlockHound on its event loops. */
class NeverBlocksTest {

    private static final HttpClient http = HttpClient.newHttpClient();

    private static RedisServer redis;
    private static ConfigurableApplicationContext service;

    /** The service starts while Redis is away, so that its very first call has to connect, and to set up all else. */
    @BeforeAll
    static void theFirstCallsDoNotBlock() throws Exception {
        EventLoopWatch.install();
        redis = RedisServer.start();
        redis.kill();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(context -> true);
        service = new SpringApplicationBuilder(ReactiveDesk.class)
                .bannerMode(Banner.Mode.OFF)
                .initializers(context -> context.getBeanFactory().registerSingleton("observations", observations))
                .properties(Map.<String, Object>copyOf(redis.properties()))
                .run();

        redis.restart();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> !call("start-options/first").contains("Unavailable"));
        assertThat(call("status/first")).isEqualTo("PENDING");
        assertNothingBlocked();
    }

    @AfterAll
    static void stop() {
        try (RedisServer unusedRedis = redis;
                ConfigurableApplicationContext unusedService = service) {
            assertNothingBlocked();
        }
    }

    @AfterEach
    void nothingBlocked() {
        assertNothingBlocked();
    }

    private static void assertNothingBlocked() {
        AssertionError blocked = new AssertionError("An event loop was blocked");
        EventLoopWatch.takeBlockingCalls().forEach(blocked::addSuppressed);
        if (blocked.getSuppressed().length > 0) {
            blocked.printStackTrace();
            throw blocked;
        }
    }

    private static String call(String path) throws Exception {
        URI uri = URI.create(
                "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port") + "/" + path);
        return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    @Test
    void theWatchSeesACallThatBlocks() throws Exception {
        // Now and then Redis answers before the caller has begun to wait.
        await().atMost(Duration.ofSeconds(30)).until(() -> {
            call("blocking-start/seen");
            return !EventLoopWatch.takeBlockingCalls().isEmpty();
        });
    }

    @Test
    void noCallBlocks() throws Exception {
        assertThat(call("start/a")).isEqualTo("STARTED");
        assertThat(call("start-timeout/a")).isEqualTo("ALREADY_RUNNING");
        assertThat(call("stop/a")).isEqualTo("STOPPED");
        assertThat(call("stop-numbered/a")).isEqualTo("NOT_FOUND");
    }

    @Test
    void aCallThatMeetsALostConnectionDoesNotBlock() throws Exception {
        redis.call("SCRIPT", "FLUSH");
        redis.call("CLIENT", "KILL", "TYPE", "normal");

        await().atMost(Duration.ofSeconds(60))
                .until(() -> !call("start-options/again").contains("Unavailable"));

        assertThat(call("status/again")).isEqualTo("PENDING");
    }

    @Test
    void aListenerUsesItsEventOnTheEventLoopAndHasTheDeliverysObservation() throws Exception {
        assertThat(call("start-due/b")).isEqualTo("STARTED");

        ReactiveDesk.Handled handled =
                service.getBean(ReactiveDesk.class).handled.poll(60, SECONDS);

        assertThat(handled.thread()).startsWith(EventLoopWatch.THREAD_PREFIX);
        assertThat(handled.items()).isEqualTo(ReactiveDesk.ITEMS);
        assertThat(handled.current()).isTrue();
        assertThat(handled.observation()).isEqualTo("session.timer.delivery");
    }
}
