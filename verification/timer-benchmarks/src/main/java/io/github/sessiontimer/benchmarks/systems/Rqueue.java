package io.github.sessiontimer.benchmarks.systems;

import com.github.sonus21.rqueue.annotation.RqueueListener;
import com.github.sonus21.rqueue.config.SimpleRqueueListenerContainerFactory;
import com.github.sonus21.rqueue.core.RqueueMessageEnqueuer;
import com.github.sonus21.rqueue.core.RqueueMessageManager;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Rqueue's scheduled messages, with the settings that its FAQ gives for throughput and memory. */
public final class Rqueue implements Timers {

    private static final String QUEUE = "timeouts";
    private static final long POLL_MILLIS = 5;

    private final ConfigurableApplicationContext context;
    private final RqueueMessageEnqueuer enqueuer;
    private final RqueueMessageManager manager;

    Rqueue(DeliveryLog deliveryLog) {
        context = SpringHost.run(
                Application.class,
                deliveryLog,
                Map.of(
                        "rqueue.job.enabled",
                        false,
                        "rqueue.message.durability.in-terminal-state",
                        0,
                        // By default it moves 100 due messages every 2 s, which would be all that is measured.
                        "rqueue.scheduler.max.message.count",
                        2000,
                        "rqueue.scheduler.scheduled.message.time.interval",
                        100,
                        "rqueue.web.enable",
                        false,
                        "rqueue.web.collect.listener.stats",
                        false,
                        "rqueue.latest.version.check.enabled",
                        false));
        enqueuer = context.getBean(RqueueMessageEnqueuer.class);
        manager = context.getBean(RqueueMessageManager.class);
    }

    public static void main(String[] args) {
        Subject.serve(Rqueue::new);
    }

    @Override
    public boolean start(String sessionId) {
        return startAt(sessionId, Instant.now().plus(LONG_TIMEOUT));
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return enqueue(sessionId, new Timeout(sessionId, ""), deadline);
    }

    boolean enqueue(String jobId, Timeout timeout, Instant deadline) {
        long delay = Math.max(1, deadline.toEpochMilli() - System.currentTimeMillis());
        return enqueuer.enqueueIn(QUEUE, jobId, timeout, delay);
    }

    @Override
    public boolean stop(String sessionId) {
        return manager.deleteMessage(QUEUE, sessionId);
    }

    @Override
    public void close() {
        context.close();
    }

    /** The message. */
    public record Timeout(String sessionId, String data) {}

    @EnableAutoConfiguration
    static class Application {

        private final DeliveryLog deliveryLog;

        Application(DeliveryLog deliveryLog) {
            this.deliveryLog = deliveryLog;
        }

        /** The poller sleeps this long whenever its workers are busy. The default, 200 ms, would set the drain rate. */
        @Bean
        static SimpleRqueueListenerContainerFactory simpleRqueueListenerContainerFactory() {
            SimpleRqueueListenerContainerFactory factory = new SimpleRqueueListenerContainerFactory();
            factory.setPollingInterval(POLL_MILLIS);
            return factory;
        }

        @RqueueListener(value = QUEUE, concurrency = "64", batchSize = "32")
        public void onTimeout(Timeout timeout) {
            deliveryLog.record(timeout.sessionId());
        }
    }
}
