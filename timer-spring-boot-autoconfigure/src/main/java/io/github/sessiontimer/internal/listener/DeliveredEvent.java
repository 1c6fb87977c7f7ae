package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.model.EventIds;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;

/** A delivery as listeners see it. The event id and the payload are computed only when a listener asks for them. */
@SuppressWarnings("serial") // It stands for a lease that this process holds, and means nothing elsewhere.
public final class DeliveredEvent extends SessionTimeoutEvent {

    private final String namespace;
    private final Timeout timeout;
    private final Payloads payloads;
    private final Executor callbacks;

    public DeliveredEvent(Object source, String namespace, Timeout timeout, Payloads payloads, Executor callbacks) {
        super(source);
        this.namespace = namespace;
        this.timeout = timeout;
        this.payloads = payloads;
        this.callbacks = callbacks;
    }

    @Override
    public String sessionId() {
        return timeout.claim().lease().sessionId();
    }

    @Override
    public String timer() {
        return timeout.timer().name();
    }

    @Override
    public String stage() {
        return timeout.claim().stage();
    }

    @Override
    public String eventId() {
        return EventIds.of(
                namespace,
                timeout.timer(),
                sessionId(),
                stage(),
                occurrence(),
                timeout.claim().dueAt());
    }

    @Override
    public Instant dueAt() {
        return Micros.toInstant(timeout.claim().dueAt());
    }

    @Override
    public int occurrence() {
        return timeout.claim().countdown().occurrence;
    }

    @Override
    public Optional<Duration> used() {
        return timeout.status().used();
    }

    @Override
    public Map<String, Instant> deadlines() {
        return timeout.status().deadlines();
    }

    @Override
    public int attempt() {
        return timeout.claim().attempt();
    }

    @Override
    public boolean isLastAttempt() {
        return timeout.isLastAttempt();
    }

    @Override
    public OptionalLong sequence() {
        return timeout.claim().sequence();
    }

    @Override
    public Optional<String> group() {
        return Optional.ofNullable(timeout.claim().group());
    }

    @Override
    public <T> @Nullable T payload(Class<T> type) {
        byte[] payload = timeout.claim().payload();
        return payload == null ? null : payloads.decode(payload, type);
    }

    @Override
    public <T> @Nullable T payload(ParameterizedTypeReference<T> type) {
        byte[] payload = timeout.claim().payload();
        return payload == null ? null : payloads.decode(payload, type);
    }

    @Override
    public boolean isCurrent() {
        return timeout.isCurrent();
    }

    @Override
    public CompletionStage<Boolean> isCurrentAsync() {
        // An answer and a failure both leave the store's thread here.
        return timeout.isCurrentAsync().whenCompleteAsync((current, failure) -> {}, callbacks);
    }

    @Override
    public boolean snooze(Duration delay) {
        return timeout.snooze(Limits.checkSpan("snooze", delay));
    }

    @Override
    public String toString() {
        return "SessionTimeoutEvent[timer=%s, stage=%s, sessionId=%s, dueAt=%s, attempt=%d]"
                .formatted(timer(), stage(), sessionId(), dueAt(), attempt());
    }
}
