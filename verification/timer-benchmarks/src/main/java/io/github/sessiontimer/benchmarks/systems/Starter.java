package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.benchmarks.subject.Controls;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Grouping;
import io.github.sessiontimer.benchmarks.subject.Groups;
import io.github.sessiontimer.benchmarks.subject.Pipeline;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** Session Timer as a host runs it: nothing set but the timeout, a plain listener, and Prometheus metrics. */
public final class Starter implements Timers, Grouping {

    /** The system property that makes the handler take this many milliseconds. */
    public static final String HANDLER_MILLIS_PROPERTY = "bench.handler.millis";

    /** The system property that says how many timers are declared. Sessions are spread evenly over them. */
    public static final String TIMERS_PROPERTY = "bench.timers";

    /** The system property that gives each start a sequence number and a payload. */
    public static final String NUMBERED_PROPERTY = "bench.numbered";

    /** The system property that gives the timer a second stage, which is never due within a run. */
    public static final String STAGED_PROPERTY = "bench.staged";

    /** The system property that makes the timer an SLA: two stages that count from the start, in business hours. */
    public static final String SLA_PROPERTY = "bench.sla";

    /** The system property that has each start count from up to half an hour ago. */
    public static final String BACKDATED_PROPERTY = "bench.backdated";

    private static final boolean BACKDATED = Boolean.getBoolean(BACKDATED_PROPERTY);
    private static final boolean NUMBERED = Boolean.getBoolean(NUMBERED_PROPERTY);

    private static final int GROUPS_ON_THE_PAGE = 20;

    private final AtomicLong sequence = new AtomicLong();
    private final ConfigurableApplicationContext context;
    private final List<SessionTimer> timers;
    private volatile Groups groups = Groups.NONE;

    private Starter(DeliveryLog deliveryLog) {
        List<String> names = new ArrayList<>(List.of(SessionTimerService.DEFAULT_TIMER));
        Map<String, Object> properties = new HashMap<>(Map.of("session-timer.timeout", LONG_TIMEOUT.toString()));
        for (int i = 1; i < Integer.getInteger(TIMERS_PROPERTY, 1); i++) {
            names.add("timer-" + i);
            properties.put("session-timer.timers.timer-" + i + ".timeout", LONG_TIMEOUT.toString());
        }
        if (Boolean.getBoolean(STAGED_PROPERTY)) {
            properties.putAll(Map.of(
                    "session-timer.timers.default.stages[0].name",
                    "warn",
                    "session-timer.timers.default.stages[0].after",
                    LONG_TIMEOUT.toString(),
                    "session-timer.timers.default.stages[1].name",
                    "close",
                    "session-timer.timers.default.stages[1].after",
                    LONG_TIMEOUT.toString()));
        }
        if (Boolean.getBoolean(SLA_PROPERTY)) {
            properties.putAll(Map.of(
                    "session-timer.business-hours.office.zone", "Europe/Berlin",
                    "session-timer.business-hours.office.open", "mon-fri 09:00-17:00",
                    "session-timer.timers.default.hours", "office",
                    "session-timer.timers.default.stages-from", "start",
                    "session-timer.timers.default.stages[0].name", "remind",
                    "session-timer.timers.default.stages[0].after", "3h",
                    "session-timer.timers.default.stages[1].name", "breach",
                    "session-timer.timers.default.stages[1].after", "4h"));
        }
        context = SpringHost.run(Application.class, deliveryLog, properties);
        timers = names.stream()
                .map(context.getBean(SessionTimerService.class)::timer)
                .toList();
    }

    public static void main(String[] args) {
        Subject.serve(Starter::new);
    }

    @Override
    public boolean start(String sessionId) {
        SessionTimer timer = timerOf(sessionId);
        return (NUMBERED || BACKDATED || groups.count() > 0
                        ? timer.start(sessionId, options(sessionId))
                        : timer.start(sessionId))
                == StartResult.STARTED;
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return timerOf(sessionId).start(sessionId, options(sessionId).deadline(deadline)) == StartResult.STARTED;
    }

    @Override
    public boolean stop(String sessionId) {
        return timerOf(sessionId).stop(sessionId) == StopResult.STOPPED;
    }

    private SessionTimer timerOf(String sessionId) {
        return timers.get(timers.size() == 1 ? 0 : Math.floorMod(sessionId.hashCode(), timers.size()));
    }

    private StartOptions options(String sessionId) {
        StartOptions options = NUMBERED
                ? StartOptions.defaults().sequence(sequence.incrementAndGet()).payload(Desk.PAYLOAD)
                : StartOptions.defaults();
        if (BACKDATED) {
            options = options.startedAt(
                    Instant.now().minusSeconds(ThreadLocalRandom.current().nextInt(1800)));
        }
        return groups.count() == 0 ? options : options.group(groups.nameOf(sessionId));
    }

    @Override
    public Optional<Grouping> grouping() {
        return Optional.of(this);
    }

    @Override
    public void use(Groups groups) {
        this.groups = groups;
    }

    @Override
    public void hang(boolean hanging) {
        Application application = context.getBean(Application.class);
        application.endOfHanging.countDown();
        application.endOfHanging = new CountDownLatch(hanging ? 1 : 0);
    }

    @Override
    public int readBacklog() {
        return context.getBean(SessionTimerAdmin.class)
                .backlog(SessionTimerService.DEFAULT_TIMER, GROUPS_ON_THE_PAGE)
                .size();
    }

    @Override
    public Optional<Pipeline> pipeline() {
        return Optional.of(new AsyncCalls());
    }

    @Override
    public Optional<Controls> controls() {
        return Optional.of(TimerControls.of(SessionTimerService.DEFAULT_TIMER, context));
    }

    @Override
    public void close() {
        hang(false);
        try (context) {
            if (!context.getBean(PrometheusMeterRegistry.class).scrape().contains("session_timer_starts_total")) {
                throw new IllegalStateException("The starter ran without its metrics, which flatters its figures");
            }
        }
    }

    @EnableAutoConfiguration
    static class Application {

        private final long handlerMillis = Long.getLong(HANDLER_MILLIS_PROPERTY, 0);
        private final DeliveryLog deliveryLog;

        private volatile CountDownLatch endOfHanging = new CountDownLatch(0);

        Application(DeliveryLog deliveryLog) {
            this.deliveryLog = deliveryLog;
        }

        @EventListener
        void onTimeout(SessionTimeoutEvent event) throws InterruptedException {
            if (handlerMillis > 0) {
                if (event.group().orElse("").startsWith(Groups.HANGING)) {
                    endOfHanging.await();
                } else {
                    Thread.sleep(handlerMillis);
                }
            }
            if (NUMBERED) {
                Desk.requirePayload(event);
            }
            deliveryLog.record(event.sessionId());
        }
    }

    private final class AsyncCalls implements Pipeline {

        @Override
        public CompletionStage<?> start(String sessionId) {
            return timerOf(sessionId).async().start(sessionId, options(sessionId));
        }

        @Override
        public CompletionStage<?> startAt(String sessionId, Instant deadline) {
            return timerOf(sessionId)
                    .async()
                    .start(sessionId, options(sessionId).deadline(deadline));
        }

        @Override
        public CompletionStage<?> stop(String sessionId) {
            return timerOf(sessionId).async().stop(sessionId);
        }

        @Override
        public boolean tookEffect(Object reply) {
            return reply == StartResult.STARTED || reply == StopResult.STOPPED;
        }
    }
}
