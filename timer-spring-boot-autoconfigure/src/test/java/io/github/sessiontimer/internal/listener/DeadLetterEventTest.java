package io.github.sessiontimer.internal.listener;

import static io.github.sessiontimer.autoconfigure.Runners.onRedis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.DeadLetterEvent;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;

/** The dead letters that take real time or a damaged Redis to make. FailuresContract has the others. */
class DeadLetterEventTest {

    @AutoClose
    private static RedisServer redis;

    private final String namespace = UUID.randomUUID().toString();
    private final Listener listener = new Listener();
    private final ApplicationContextRunner host = onRedis("spring.data.redis.port=" + redis.port())
            .withPropertyValues("session-timer.namespace=" + namespace, "session-timer.timers.unheard.timeout=1h")
            .withBean(Listener.class, () -> listener);

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    static class Listener {
        final BlockingQueue<DeadLetter> letters = new LinkedBlockingQueue<>();
        volatile CountDownLatch gate = new CountDownLatch(0);

        @OnSessionTimeout
        void on(SessionTimeoutEvent event) throws InterruptedException {
            if (event.sessionId().equals("hangs")) {
                new CountDownLatch(1).await();
            } else if (event.sessionId().startsWith("fails")) {
                throw new PermanentFailureException("The order is gone.");
            }
        }

        @EventListener
        void on(DeadLetterEvent event) throws InterruptedException {
            letters.add(event.deadLetter());
            gate.await();
        }

        String next() throws InterruptedException {
            DeadLetter letter = letters.poll(30, SECONDS);
            assertThat(letter).as("a dead letter").isNotNull();
            return letter.timer() + " " + letter.sessionId() + ": " + letter.error();
        }
    }

    private String key(String name) {
        return "session-timer:" + namespace + ":{0-552}:of-1:" + name;
    }

    @Test
    void aHandlerThatRanOutOfTimeIsAnnounced() {
        host.withPropertyValues("session-timer.handler-timeout=50ms", "session-timer.retry.max-attempts=1")
                .run(context -> {
                    context.getBean(SessionTimerService.class).start("hangs", Duration.ZERO);
                    assertThat(listener.next()).contains("default hangs", "handler-timeout");
                });
    }

    @Test
    void aDamagedRecordIsAnnouncedWhetherAPollOrACallMeetsIt() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            timers.timer("unheard").start("called");

            redis.admin().hset(key("unheard:records"), "called", "junk");
            assertThat(timers.timer("unheard").status("called").orElseThrow().state())
                    .isEqualTo(TimerStatus.State.DEAD);
            assertThat(listener.next()).startsWith("unheard called: The stored record is corrupt");

            redis.admin().hset(key("default:records"), "polled", "junk");
            redis.admin().zadd(key("default:schedule"), 1, "polled");
            assertThat(listener.next()).startsWith("default polled: The stored record is corrupt");
        });
    }

    @Test
    void aListenerThatBlocksHoldsUpNoDeliveryAndMissesNoDeadLetter() {
        listener.gate = new CountDownLatch(1);
        host.withPropertyValues("session-timer.workers=1").run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            timers.start("fails-1", Duration.ZERO);
            assertThat(listener.next()).contains("fails-1");

            timers.start("fails-2", Duration.ZERO);
            timers.start("fine", Duration.ZERO);
            await().atMost(30, SECONDS).until(() -> timers.status("fine").isEmpty());

            listener.gate.countDown();
            assertThat(listener.next()).contains("fails-2", "The order is gone.");
        });
    }
}
