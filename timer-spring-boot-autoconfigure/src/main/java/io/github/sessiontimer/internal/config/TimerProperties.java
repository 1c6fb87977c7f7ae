package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What can be set for all timers under {@code session-timer}, and again for one under {@code timers.<name>}. */
public class TimerProperties {

    /** Time from a start to its timeout, unless the start gives its own. */
    private Duration timeout = Duration.ofMinutes(5);

    /** What the 'after' of each later stage counts from. */
    private StagesFrom stagesFrom = StagesFrom.PREVIOUS;

    /** What a start does to a timer that is already running. */
    private OnStart onStart = OnStart.KEEP;

    /**
     * Limit on how far restarts and snoozes can move the deadline, counted from the first start. Unlimited if not set.
     */
    private @Nullable Duration maxLifetime;

    /** Upper limit of a random time that is added to each deadline, to spread out timers that start together. */
    private Duration jitter = Duration.ofSeconds(0);

    /** Time after which a listener is interrupted and counts as failed. */
    private Duration handlerTimeout = Duration.ofMinutes(5);

    private final Retry retry = new Retry();

    private final Overdue overdue = new Overdue();

    /** Maximum number of deliveries a second, over all instances. Unlimited if not set. */
    private @Nullable Double maxRate;

    /**
     * Maximum number of workers of one instance that the timer may hold. If not set, all of them, less an eighth (at
     * least one) if the instance also listens to another timer.
     */
    private @Nullable Integer concurrency;

    /**
     * Maximum number of workers of one instance that one group of the timer may hold. If not set, all of the timer's
     * but one.
     */
    private @Nullable Integer groupConcurrency;

    /** Which timer goes first when there are not enough free workers. A higher number goes first. */
    private int priority = 0;

    /**
     * Whether to deliver timeouts in the order of their deadlines, one at a time over all instances. Needs a single
     * shard.
     */
    private boolean ordered = false;

    /** How long the sequence numbers of an ended timer are kept. */
    private Duration remember = Duration.ofMinutes(10);

    /** How long the status of a timer is reported as FIRED after it was handled. */
    private Duration keepFired = Duration.ofSeconds(0);

    /** How long each of a session's last 50 changes is kept for its history. */
    private Duration keepHistory = Duration.ofSeconds(0);

    /** Whether a start stores the caller's trace context and baggage for the handler. It needs Micrometer Tracing. */
    private boolean propagate = false;

    /** Whether this service handles the timeouts. If not, it only starts and stops the timer. */
    private boolean deliver = true;

    public Duration getTimeout() {
        return timeout;
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    public StagesFrom getStagesFrom() {
        return stagesFrom;
    }

    public void setStagesFrom(StagesFrom stagesFrom) {
        this.stagesFrom = stagesFrom;
    }

    public OnStart getOnStart() {
        return onStart;
    }

    public void setOnStart(OnStart onStart) {
        this.onStart = onStart;
    }

    public @Nullable Duration getMaxLifetime() {
        return maxLifetime;
    }

    public void setMaxLifetime(@Nullable Duration maxLifetime) {
        this.maxLifetime = maxLifetime;
    }

    public Duration getJitter() {
        return jitter;
    }

    public void setJitter(Duration jitter) {
        this.jitter = jitter;
    }

    public Duration getHandlerTimeout() {
        return handlerTimeout;
    }

    public void setHandlerTimeout(Duration handlerTimeout) {
        this.handlerTimeout = handlerTimeout;
    }

    public Retry getRetry() {
        return retry;
    }

    public Overdue getOverdue() {
        return overdue;
    }

    public @Nullable Double getMaxRate() {
        return maxRate;
    }

    public void setMaxRate(@Nullable Double maxRate) {
        this.maxRate = maxRate;
    }

    public @Nullable Integer getConcurrency() {
        return concurrency;
    }

    public void setConcurrency(@Nullable Integer concurrency) {
        this.concurrency = concurrency;
    }

    public @Nullable Integer getGroupConcurrency() {
        return groupConcurrency;
    }

    public void setGroupConcurrency(@Nullable Integer groupConcurrency) {
        this.groupConcurrency = groupConcurrency;
    }

    public int getPriority() {
        return priority;
    }

    public void setPriority(int priority) {
        this.priority = priority;
    }

    public boolean isOrdered() {
        return ordered;
    }

    public void setOrdered(boolean ordered) {
        this.ordered = ordered;
    }

    public Duration getRemember() {
        return remember;
    }

    public void setRemember(Duration remember) {
        this.remember = remember;
    }

    public Duration getKeepFired() {
        return keepFired;
    }

    public void setKeepFired(Duration keepFired) {
        this.keepFired = keepFired;
    }

    public Duration getKeepHistory() {
        return keepHistory;
    }

    public void setKeepHistory(Duration keepHistory) {
        this.keepHistory = keepHistory;
    }

    public boolean isPropagate() {
        return propagate;
    }

    public void setPropagate(boolean propagate) {
        this.propagate = propagate;
    }

    public boolean isDeliver() {
        return deliver;
    }

    public void setDeliver(boolean deliver) {
        this.deliver = deliver;
    }

    /** The choices of {@code stages-from}. */
    public enum StagesFrom {
        /** From when the stage before it was handled. */
        PREVIOUS,
        /** From the start, less pauses. A stage that fails is given up rather than holding up the next. */
        START
    }

    /** The choices of {@code on-start}. */
    public enum OnStart {
        /** Keep the running timer and its deadline. */
        KEEP,
        /** Begin again from the first stage. */
        RESTART
    }

    /** What follows a listener's exception. */
    public static class Retry {

        /** Number of failed deliveries after which a timeout becomes a dead letter. */
        private int maxAttempts = 10;

        /** Wait before the second attempt. It doubles with each further one. */
        private Duration backoff = Duration.ofSeconds(1);

        /** Longest wait between two attempts. */
        private Duration maxBackoff = Duration.ofMinutes(5);

        /** Largest share of each wait, from 0 to 1, that is added to it at random. */
        private double jitter = 0;

        public int getMaxAttempts() {
            return maxAttempts;
        }

        public void setMaxAttempts(int maxAttempts) {
            this.maxAttempts = maxAttempts;
        }

        public Duration getBackoff() {
            return backoff;
        }

        public void setBackoff(Duration backoff) {
            this.backoff = backoff;
        }

        public Duration getMaxBackoff() {
            return maxBackoff;
        }

        public void setMaxBackoff(Duration maxBackoff) {
            this.maxBackoff = maxBackoff;
        }

        public double getJitter() {
            return jitter;
        }

        public void setJitter(double jitter) {
            this.jitter = jitter;
        }
    }

    /** What becomes of a timeout that is found late, as after an outage. */
    public static class Overdue {

        /** How late a first delivery must be to count as overdue. */
        private Duration after = Duration.ofMinutes(1);

        /**
         * Whether an overdue timeout fires, is dropped, or is postponed. A postponed timer waits for the length of its
         * timeout again.
         */
        private TimerDefinition.Overdue.Action action = TimerDefinition.Overdue.Action.FIRE;

        public Duration getAfter() {
            return after;
        }

        public void setAfter(Duration after) {
            this.after = after;
        }

        public TimerDefinition.Overdue.Action getAction() {
            return action;
        }

        public void setAction(TimerDefinition.Overdue.Action action) {
            this.action = action;
        }
    }
}
