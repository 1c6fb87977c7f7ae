package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.benchmarks.subject.Ledger;
import io.github.sessiontimer.benchmarks.subject.Pipeline;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** Session Timer as a host runs it: nothing set but the timeout, a plain listener, and Prometheus metrics. */
public final class Starter implements Timers {

    /** The system property that makes the handler take this many milliseconds. */
    public static final String HANDLER_MILLIS_PROPERTY = "bench.handler.millis";

    private final ConfigurableApplicationContext context;
    private final SessionTimerService timers;

    private Starter(Ledger ledger) {
        context = Host.run(Application.class, ledger, Map.of("session-timer.timeout", LONG_TIMEOUT.toString()));
        timers = context.getBean(SessionTimerService.class);
    }

    public static void main(String[] args) {
        Subject.serve(Starter::new);
    }

    @Override
    public boolean start(String sessionId) {
        return timers.start(sessionId) == StartResult.STARTED;
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return timers.start(sessionId, StartOptions.defaults().deadline(deadline)) == StartResult.STARTED;
    }

    @Override
    public boolean stop(String sessionId) {
        return timers.stop(sessionId) == StopResult.STOPPED;
    }

    @Override
    public Optional<Pipeline> pipeline() {
        return Optional.of(new Async(timers.async()));
    }

    @Override
    public void close() {
        try (context) {
            if (!context.getBean(PrometheusMeterRegistry.class).scrape().contains("session_timer_starts_total")) {
                throw new IllegalStateException("The starter ran without its metrics, which flatters its figures");
            }
        }
    }

    @EnableAutoConfiguration
    static class Application {

        private final long handlerMillis = Long.getLong(HANDLER_MILLIS_PROPERTY, 0);
        private final Ledger ledger;

        Application(Ledger ledger) {
            this.ledger = ledger;
        }

        @EventListener
        void onTimeout(SessionTimeoutEvent event) throws InterruptedException {
            if (handlerMillis > 0) {
                Thread.sleep(handlerMillis);
            }
            ledger.record(event.sessionId());
        }
    }

    private record Async(AsyncSessionTimer timer) implements Pipeline {

        @Override
        public CompletionStage<?> start(String sessionId) {
            return timer.start(sessionId);
        }

        @Override
        public CompletionStage<?> startAt(String sessionId, Instant deadline) {
            return timer.start(sessionId, StartOptions.defaults().deadline(deadline));
        }

        @Override
        public CompletionStage<?> stop(String sessionId) {
            return timer.stop(sessionId);
        }

        @Override
        public void flush() {
            // The starter holds nothing back.
        }

        @Override
        public boolean tookEffect(Object reply) {
            return reply == StartResult.STARTED || reply == StopResult.STOPPED;
        }
    }
}
