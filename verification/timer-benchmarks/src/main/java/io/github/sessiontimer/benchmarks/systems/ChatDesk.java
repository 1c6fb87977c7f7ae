package io.github.sessiontimer.benchmarks.systems;

import static io.github.sessiontimer.benchmarks.systems.Desk.AGENT_REPLY;
import static io.github.sessiontimer.benchmarks.systems.Desk.CUSTOMER_IDLE;
import static io.github.sessiontimer.benchmarks.systems.Desk.PAYLOAD;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.benchmarks.subject.Controls;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Session Timer with what a chat desk uses. A start is an agent's message and a stop a customer's: each is one numbered
 * change that stops one timer and starts the other with a payload. A chat counts as delivered once it has been warned
 * and then closed.
 */
public final class ChatDesk implements Timers {

    static final StartOptions WITH_PAYLOAD = StartOptions.defaults().payload(PAYLOAD);

    static final Rules SAME_FOR_ALL = new Rules(WITH_PAYLOAD, WITH_PAYLOAD);

    /** How a chat's two timers are started. */
    record Rules(StartOptions customerIdle, StartOptions agentReply) {}

    private final AtomicLong messages = new AtomicLong();
    private final ConfigurableApplicationContext context;
    private final SessionTimerService timers;
    private final Function<String, Rules> rulesOfChat;

    ChatDesk(DeliveryLog deliveryLog, Class<? extends Application> application, Function<String, Rules> rulesOfChat) {
        this(deliveryLog, application, rulesOfChat, "bench");
    }

    ChatDesk(
            DeliveryLog deliveryLog,
            Class<? extends Application> application,
            Function<String, Rules> rulesOfChat,
            String namespace) {
        this.rulesOfChat = rulesOfChat;
        context = SpringHost.run(
                application,
                deliveryLog,
                Map.of(
                        "session-timer.namespace",
                        namespace,
                        "session-timer.timers.customer-idle.stages[0].name",
                        "warn",
                        "session-timer.timers.customer-idle.stages[0].after",
                        LONG_TIMEOUT.toString(),
                        "session-timer.timers.customer-idle.stages[1].name",
                        "close",
                        "session-timer.timers.customer-idle.stages[1].after",
                        "100ms",
                        "session-timer.timers.agent-reply.timeout",
                        LONG_TIMEOUT.toString()));
        timers = context.getBean(SessionTimerService.class);
    }

    public static void main(String[] args) {
        Subject.serve(deliveryLog -> new ChatDesk(deliveryLog, Application.class, chat -> SAME_FOR_ALL));
    }

    @Override
    public boolean start(String sessionId) {
        return agentWrites(sessionId, rulesOfChat.apply(sessionId).customerIdle());
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return agentWrites(
                sessionId, rulesOfChat.apply(sessionId).customerIdle().deadline(deadline));
    }

    private boolean agentWrites(String sessionId, StartOptions options) {
        var result = timers.change(sessionId)
                .stop(AGENT_REPLY)
                .start(CUSTOMER_IDLE, options)
                .sequence(messages.incrementAndGet())
                .apply();
        return result.starts().get(CUSTOMER_IDLE) == StartResult.STARTED;
    }

    @Override
    public boolean stop(String sessionId) {
        var result = timers.change(sessionId)
                .stop(CUSTOMER_IDLE)
                .start(AGENT_REPLY, rulesOfChat.apply(sessionId).agentReply())
                .sequence(messages.incrementAndGet())
                .apply();
        return result.stops().get(CUSTOMER_IDLE) == StopResult.STOPPED;
    }

    @Override
    public Optional<Controls> controls() {
        return Optional.of(TimerControls.of(CUSTOMER_IDLE, context));
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Application {

        private final DeliveryLog deliveryLog;

        Application(DeliveryLog deliveryLog) {
            this.deliveryLog = deliveryLog;
        }

        @OnSessionTimeout(value = CUSTOMER_IDLE, stage = "warn")
        void warn(SessionTimeoutEvent event) {
            Desk.requirePayload(event);
        }

        @OnSessionTimeout(value = CUSTOMER_IDLE, stage = "close")
        void close(SessionTimeoutEvent event) {
            Desk.requirePayload(event);
            deliveryLog.record(event.sessionId());
        }

        /** No agent is slow in this load, so the harness reports a call of this as a stray delivery. */
        @OnSessionTimeout(AGENT_REPLY)
        void flagSlowAgent(SessionTimeoutEvent event) {
            deliveryLog.record(event.sessionId());
        }
    }
}
