package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One service starts and stops timers, and another handles them. */
@SuppressWarnings("try") // An instance works by being there.
class SharedTimersTest {

    private static final RedisServer server = RedisServer.start();

    private final Events unheard = new Events();
    private final Events events = new Events();

    @AfterEach
    void theProducerHearsNothing() {
        server.admin().flushall();
        assertThat(unheard.timeouts).isEmpty();
    }

    @AfterAll
    static void stopRedis() {
        server.close();
    }

    private Instance producer(String... settings) {
        return new Instance(server, unheard, with(settings, "namespace=shop", "deliver=false"));
    }

    private Instance handler(String... settings) {
        return new Instance(server, events, with(settings, "namespace=shop"));
    }

    private static String[] with(String[] settings, String... more) {
        return Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new);
    }

    private static void awaitOverdue(SessionTimer timer, String sessionId, Duration by) {
        Instant dueAt = timer.status(sessionId).orElseThrow().dueAt();
        eventually(() -> assertThat(Instant.now()).isAfter(dueAt.plus(by)));
    }

    record Order(String id, long cents, String coupon) {}

    /** The handling service, which has a class of its own for the part of the payload that it needs. */
    static final class Billing {

        record Unpaid(String id, long cents) {}

        public static void main(String[] arguments) throws IOException {
            Events events = new Events();
            events.handler = event -> System.out.println("cancelled " + event.payload(Unpaid.class));
            try (Instance instance = new Instance(RedisURI.create(arguments[0]), events, "namespace=shop")) {
                System.in.readAllBytes();
            }
        }
    }

    @Test
    void aPayloadReachesAnotherJvmAlsoIfThatIsDownAtTheDeadline() {
        try (Instance producer = producer()) {
            SessionTimer timer = producer.timer("default");
            StartOptions soon = StartOptions.defaults().timeout(Duration.ofMillis(50));
            timer.start("1", soon.payload(new Order("1", 1999, "spring")));
            awaitOverdue(timer, "1", Duration.ZERO);

            try (JavaProcess billing = JavaProcess.of(Billing.class)
                    .arguments("redis://" + server.host() + ":" + server.port())
                    .start()) {
                billing.awaitLine("cancelled Unpaid[id=1, cents=1999]");
                timer.start("2", soon.payload(new Order("2", 500, "none")));
                billing.awaitLine("cancelled Unpaid[id=2, cents=500]");
                eventually(() -> assertThat(timer.status("2")).isEmpty());
                assertThat(billing.lines())
                        .filteredOn(line -> line.startsWith("cancelled"))
                        .hasSize(2);
            }
        }
    }

    @Test
    void whoeverStartsDecidesTimeoutOnStartJitterAndLifetime() {
        List<Boolean> snoozed = new CopyOnWriteArrayList<>();
        events.handler = event -> snoozed.add(event.snooze(Duration.ofHours(1)));
        try (Instance producer = producer("timeout=1h", "on-start=restart", "timers.short.max-lifetime=1ms");
                Instance handler = handler("timeout=1s", "jitter=1d", "timers.short.max-lifetime=1d")) {
            SessionTimer timer = producer.timer("default");
            timer.start("a");
            Instant before = Instant.now();
            assertThat(timer.start("a")).isEqualTo(StartResult.RESTARTED);
            assertThat(handler.timer("default").status("a").orElseThrow().dueAt())
                    .isBetween(before.plusSeconds(3599), Instant.now().plusSeconds(3600));

            producer.timer("short").start("a");
            eventually(() -> assertThat(snoozed).containsExactly(false));
        }
    }

    @Test
    void whoeverHandlesDecidesRetriesAndLaterStages() {
        events.handler = event -> {
            if (event.stage().equals("close")) {
                throw new IllegalStateException("down");
            }
        };
        try (Instance producer = producer("timers.idle.timeout=0", "retry.max-attempts=1");
                Instance handler = handler(
                        "timers.idle.stages[0].name=warn",
                        "timers.idle.stages[0].after=1h",
                        "timers.idle.stages[1].name=close",
                        "timers.idle.stages[1].after=0",
                        "retry.max-attempts=3",
                        "retry.backoff=1ms")) {
            producer.timer("idle").start("a");

            eventually(() -> assertThat(producer.bean(SessionTimerAdmin.class).deadLetters("idle", 0))
                    .hasSize(1));
            assertThat(events.timeouts)
                    .map(SessionTimeoutEvent::stage)
                    .containsExactly("warn", "close", "close", "close");
        }
    }

    @Test
    void eachTimerHasItsHandlersOverduePolicy() {
        try (Instance producer = producer(
                "overdue.action=drop", "timers.pay.timeout=0", "timers.remind.timeout=0", "timers.idle.timeout=0")) {
            List.of("pay", "remind", "idle")
                    .forEach(name -> producer.timer(name).start("a"));
            awaitOverdue(producer.timer("idle"), "a", Duration.ofMillis(20));

            try (Instance handler = handler(
                    "overdue.after=10ms",
                    "timers.pay.overdue.action=fire",
                    "timers.remind.overdue.action=drop",
                    "timers.idle.overdue.action=postpone",
                    "timers.idle.timeout=1h")) {
                eventually(() -> {
                    assertThat(producer.timer("pay").status("a")).isEmpty();
                    assertThat(producer.timer("remind").status("a")).isEmpty();
                    assertThat(producer.timer("idle").status("a").map(TimerStatus::remaining))
                            .hasValueSatisfying(left -> assertThat(left).isGreaterThan(Duration.ofMinutes(50)));
                });
                assertThat(events.timeouts).map(SessionTimeoutEvent::timer).containsExactly("pay");
            }
        }
    }

    @Test
    void whoeverHandlesDecidesThatDeliveryIsOrdered() {
        try (Instance producer = producer()) {
            List<String> ids = List.of("c", "a", "d", "b");
            ids.forEach(id -> producer.timer("default").start(id, Duration.ZERO));
            List<Long> waiting = new CopyOnWriteArrayList<>();
            events.handler = event -> waiting.add(producer.timer("default").count());

            try (Instance handler = handler("ordered=true")) {
                eventually(() -> assertThat(waiting).containsExactly(3L, 2L, 1L, 0L));
                assertThat(events.sessions()).isEqualTo(ids);
            }
        }
    }

    @Test
    void aFirstStageThatTheHandlerDoesNotKnowWaitsForOneThatDoes() {
        try (Instance producer = producer("timers.idle.stages[0].name=nudge", "timers.idle.stages[0].after=0");
                Instance stranger = handler("timers.idle.timeout=1h")) {
            producer.timer("idle").start("a");
            stranger.timer("idle").start("later", Duration.ZERO);
            eventually(() -> assertThat(events.sessions()).containsExactly("later"));

            try (Instance handler = handler("timers.idle.stages[0].name=nudge", "timers.idle.stages[0].after=1h")) {
                eventually(() -> assertThat(events.sessions()).containsExactly("later", "a"));
            }
        }
    }
}
