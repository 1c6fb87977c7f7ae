package io.github.sessiontimer.reactive;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.SocketAddressResolver;
import io.micrometer.observation.ObservationRegistry;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Runs {@link ReactiveDesk} on a real Redis, with BlockHound on its event loops. */
class NeverBlocksTest {

    private static final HttpClient http = HttpClient.newHttpClient();

    private static RedisServer redis;
    private static ConfigurableApplicationContext service;

    /** The very first call sets up all that is made on demand, such as the JSON mapper. */
    @BeforeAll
    static void theFirstCallDoesNotBlock() throws Exception {
        EventLoopWatch.install();
        redis = RedisServer.start();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(context -> true);
        service = new SpringApplicationBuilder(ReactiveDesk.class, SlowLookUps.class)
                .bannerMode(Banner.Mode.OFF)
                .initializers(context -> context.getBeanFactory().registerSingleton("observations", observations))
                .properties(Map.<String, Object>copyOf(redis.properties()))
                .run();

        assertThat(call("start-hours/first")).isEqualTo("STARTED");
        assertNothingBlocked();
    }

    /** What the host lends to the timers, and that blocks. */
    static class SlowLookUps {

        static final AtomicInteger addresses = new AtomicInteger();
        static final AtomicInteger calendars = new AtomicInteger();

        @Bean
        BusinessHoursResolver database() {
            BusinessHours acme = BusinessHours.in(ZoneId.of("Europe/Berlin"))
                    .open(DayOfWeek.MONDAY, LocalTime.of(9, 0), LocalTime.of(17, 0))
                    .build();
            return name -> {
                calendars.incrementAndGet();
                LockSupport.parkNanos(1000);
                return name.equals("acme") ? acme : null;
            };
        }

        @Bean(destroyMethod = "shutdown")
        ClientResources clientResources() {
            SocketAddressResolver nameServer = SocketAddressResolver.create(host -> {
                addresses.incrementAndGet();
                LockSupport.parkNanos(1000);
                return InetAddress.getAllByName(host);
            });
            return ClientResources.builder().socketAddressResolver(nameServer).build();
        }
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

    @ParameterizedTest
    @ValueSource(strings = {"start-options", "start-hours", "change"})
    void noCallBlocksWithOrWithoutBusinessHours(String start) throws Exception {
        String id = "/by-" + start;
        int lookUps = SlowLookUps.calendars.get();

        assertThat(call(start + id)).isEqualTo("STARTED");
        assertThat(call("start" + id)).isEqualTo("ALREADY_RUNNING");
        assertThat(call("start-timeout" + id)).isEqualTo("ALREADY_RUNNING");
        assertThat(call("pause" + id)).isEqualTo("true");
        assertThat(call("status" + id)).isEqualTo("PAUSED");
        assertThat(call("resume" + id)).isEqualTo("true");
        assertThat(call("reschedule" + id)).isEqualTo("true");
        assertThat(call("reschedule-options" + id)).isEqualTo("true");
        assertThat(call("fire-now" + id)).isEqualTo("true");
        assertThat(call("stop" + id)).isIn("STOPPED", "FIRING");
        assertThat(call("stop-numbered" + id)).isEqualTo("NOT_FOUND");

        if (!start.equals("start-options")) {
            assertThat(SlowLookUps.calendars).hasValueGreaterThan(lookUps);
        }
    }

    @Test
    void aCallWithUnknownHoursFailsWithoutBlocking() throws Exception {
        assertThat(call("start-unknown-hours/c")).isEqualTo("IllegalArgumentException");
    }

    @Test
    void aCallThatHasToOpenItsConnectionDoesNotBlock() throws Exception {
        assertThat(call("start/before")).isEqualTo("STARTED");
        int lookUps = SlowLookUps.addresses.get();
        redis.call("SCRIPT", "FLUSH");
        redis.call("CLIENT", "KILL", "TYPE", "normal");
        // Once the poller has connected again, the service knows that its connections are gone.
        await().atMost(Duration.ofSeconds(60)).until(() -> SlowLookUps.addresses.get() > lookUps);

        assertThat(call("start/after")).isEqualTo("STARTED");
    }

    @Test
    void noCallBlocksWhileRedisIsAwayOrAsItComesBack() throws Exception {
        redis.kill();
        assertThat(call("start/away")).isEqualTo("TimerStoreUnavailableException");

        redis.restart();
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
