package io.github.sessiontimer.test;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.input.Payloads;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;

/** A timeout for a test that calls a listener directly, without Spring or a store. Begin at {@link #builder()}. */
@SuppressWarnings("serial") // Like the events that it stands for, it is never serialized.
public final class TestTimeoutEvent extends SessionTimeoutEvent {

    private static final Payloads PAYLOADS =
            new Payloads(new StaticListableBeanFactory(), TestTimeoutEvent.class.getClassLoader());

    private final String sessionId;
    private final String timer;
    private final String stage;
    private final String eventId;
    private final Instant dueAt;
    private final int attempt;
    private final int occurrence;
    private final @Nullable Duration used;
    private final Map<String, Instant> deadlines;
    private final boolean lastAttempt;
    private final OptionalLong sequence;
    private final @Nullable String group;
    private final @Nullable Object payload;
    private final boolean current;
    private final boolean canSnooze;
    private volatile @Nullable Duration snoozed;

    private TestTimeoutEvent(Builder builder) {
        super(TestTimeoutEvent.class);
        sessionId = builder.sessionId;
        timer = builder.timer;
        stage = builder.stage;
        eventId = builder.eventId;
        dueAt = builder.dueAt;
        attempt = builder.attempt;
        occurrence = builder.occurrence;
        used = builder.used;
        Map<String, Instant> all = new LinkedHashMap<>(Map.of(stage, dueAt));
        all.putAll(builder.deadlines);
        deadlines = Collections.unmodifiableMap(all);
        lastAttempt = builder.lastAttempt;
        sequence = builder.sequence;
        group = builder.group;
        payload = builder.payload;
        current = builder.current;
        canSnooze = builder.canSnooze;
    }

    /** Begins the first delivery of a timeout that is due now. Every value has a default. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the delay of the listener's latest successful {@link #snooze}, if it made one. */
    public Optional<Duration> snoozed() {
        return Optional.ofNullable(snoozed);
    }

    @Override
    public String sessionId() {
        return sessionId;
    }

    @Override
    public String timer() {
        return timer;
    }

    @Override
    public String stage() {
        return stage;
    }

    @Override
    public String eventId() {
        return eventId;
    }

    @Override
    public Instant dueAt() {
        return dueAt;
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public int occurrence() {
        return occurrence;
    }

    @Override
    public Optional<Duration> used() {
        return Optional.ofNullable(used);
    }

    @Override
    public Map<String, Instant> deadlines() {
        return deadlines;
    }

    @Override
    public boolean isLastAttempt() {
        return lastAttempt;
    }

    @Override
    public OptionalLong sequence() {
        return sequence;
    }

    @Override
    public Optional<String> group() {
        return Optional.ofNullable(group);
    }

    @Override
    public <T> @Nullable T payload(Class<T> type) {
        return payload(ParameterizedTypeReference.forType(type));
    }

    @Override
    @SuppressWarnings("unchecked") // The test is trusted to have put the right elements into a generic payload.
    public <T> @Nullable T payload(ParameterizedTypeReference<T> type) {
        if (payload == null || ResolvableType.forType(type).toClass().isInstance(payload)) {
            return (T) payload;
        }
        return PAYLOADS.decode(PAYLOADS.encode(payload), type);
    }

    @Override
    public boolean isCurrent() {
        return current;
    }

    @Override
    public boolean snooze(Duration delay) {
        Limits.checkSpan("snooze", delay);
        if (canSnooze) {
            snoozed = delay;
        }
        return canSnooze;
    }

    @Override
    public String toString() {
        return "TestTimeoutEvent[timer=%s, stage=%s, sessionId=%s, dueAt=%s, attempt=%d]"
                .formatted(timer, stage, sessionId, dueAt, attempt);
    }

    /** Collects the values of an event. Build it again with a higher attempt to get a retry of the same timeout. */
    public static final class Builder {

        private String sessionId = "session";
        private String timer = SessionTimerService.DEFAULT_TIMER;
        private String stage = TimerDefinition.ONLY_STAGE;
        private String eventId = UUID.randomUUID().toString();
        private Instant dueAt = Instant.now();
        private int attempt = 1;
        private int occurrence = 1;
        private @Nullable Duration used;
        private final Map<String, Instant> deadlines = new LinkedHashMap<>();
        private boolean lastAttempt;
        private OptionalLong sequence = OptionalLong.empty();
        private @Nullable String group;
        private @Nullable Object payload;
        private boolean current = true;
        private boolean canSnooze = true;

        private Builder() {}

        /** Sets the session id, which is {@code "session"} by default. */
        public Builder sessionId(String sessionId) {
            Limits.checkSessionId(sessionId);
            this.sessionId = sessionId;
            return this;
        }

        /** Sets the timer's name, which is {@code "default"} by default. */
        public Builder timer(String timer) {
            this.timer = timer;
            return this;
        }

        /** Sets the stage's name, which is {@code "timeout"} by default. */
        public Builder stage(String stage) {
            this.stage = stage;
            return this;
        }

        /** Sets the event id. By default each builder has a random one. */
        public Builder eventId(String eventId) {
            this.eventId = eventId;
            return this;
        }

        /** Sets the deadline, which by default is when the builder was made. */
        public Builder dueAt(Instant dueAt) {
            this.dueAt = dueAt;
            return this;
        }

        /** Sets the number of the delivery, which counts from 1. */
        public Builder attempt(int attempt) {
            if (attempt < 1) {
                throw new IllegalArgumentException("The attempt is " + attempt + ". Attempts are counted from 1.");
            }
            this.attempt = attempt;
            return this;
        }

        /** Sets which one of a stage that repeats it is, counted from 1. */
        public Builder occurrence(int occurrence) {
            if (occurrence < 1) {
                throw new IllegalArgumentException("The occurrence is " + occurrence + ". They are counted from 1.");
            }
            this.occurrence = occurrence;
            return this;
        }

        /** Sets the time used. By default there is none. */
        public Builder used(Duration used) {
            this.used = Limits.checkSpan("time used", used);
            return this;
        }

        /** Adds a stage's deadline to {@code deadlines()}, which begins with the event's own. */
        public Builder deadline(String stage, Instant deadline) {
            deadlines.put(stage, deadline);
            return this;
        }

        /** Sets the answer of {@code isLastAttempt()}, which is false by default. */
        public Builder lastAttempt(boolean lastAttempt) {
            this.lastAttempt = lastAttempt;
            return this;
        }

        /** Sets the start's sequence number. By default there is none. */
        public Builder sequence(long sequence) {
            this.sequence = OptionalLong.of(sequence);
            return this;
        }

        /** Sets the group. By default there is none. */
        public Builder group(String group) {
            this.group = Limits.checkGroup(group);
            return this;
        }

        /**
         * Sets the payload. A listener that asks for its class gets this very object. For another type it is written
         * and read as in production, by a default mapper, so it may also be given as JSON text.
         */
        public Builder payload(@Nullable Object payload) {
            this.payload = payload;
            return this;
        }

        /** Sets the answer of {@code isCurrent()} and {@code isCurrentAsync()}, which is true by default. */
        public Builder current(boolean current) {
            this.current = current;
            return this;
        }

        /** Sets the answer of {@code snooze}. It is true by default; false means that max-lifetime is used up. */
        public Builder canSnooze(boolean canSnooze) {
            this.canSnooze = canSnooze;
            return this;
        }

        /** Returns a new event with the values so far. */
        public TestTimeoutEvent build() {
            return new TestTimeoutEvent(this);
        }
    }
}
