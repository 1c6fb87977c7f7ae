package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a single start, or the changes that a {@linkplain SessionTimer#reschedule(String, StartOptions)
 * reschedule} makes. Immutable: each method returns a changed copy.
 */
public final class StartOptions {

    private static final StartOptions DEFAULTS = new StartOptions(new Values());

    private final Values values;

    private StartOptions(Values values) {
        this.values = values;
    }

    /** Returns the options of a start that leaves everything to the timer's configuration. */
    public static StartOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Fires after this time, of 0 to 10 years, by Redis's clock. With stages, that is the first one that is not skipped.
     * Replaces a deadline set earlier.
     */
    public StartOptions timeout(Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        return with(copy -> {
            copy.timeout = timeout;
            copy.deadline = null;
        });
    }

    /**
     * Fires when Redis's clock reaches this instant, even outside business hours; an instant in the past is due now.
     * With stages, that is the first one that is not skipped. Replaces a timeout set earlier.
     */
    public StartOptions deadline(Instant deadline) {
        Objects.requireNonNull(deadline, "deadline");
        return with(copy -> {
            copy.deadline = deadline;
            copy.timeout = null;
        });
    }

    /**
     * Counts from this instant instead of from now, in open time if the timer has business hours. It lies up to 10 years
     * back, and not in the future. Stages that have passed since are due at once, in order, each with its past deadline.
     * Under {@code stages-from: previous} that is only the first, as the next counts from when that has been handled.
     */
    public StartOptions startedAt(Instant startedAt) {
        Objects.requireNonNull(startedAt, "startedAt");
        return with(copy -> copy.startedAt = startedAt);
    }

    /**
     * Begins with this much of the time, of 0 to 10 years, used up already, as {@link TimerStatus#used} tells it. With
     * {@link #startedAt}, it was used up at that instant.
     */
    public StartOptions used(Duration used) {
        Objects.requireNonNull(used, "used");
        return with(copy -> copy.used = used);
    }

    /**
     * Gives one of the timer's stages an {@code after} of its own, of 0 to 10 years. It is stored with the timer, so it
     * holds on every instance. Replaces an earlier {@link #skipStage} of that stage.
     */
    public StartOptions stage(String name, Duration after) {
        Map<String, Duration> stages = new LinkedHashMap<>(values.stages);
        stages.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(after, "after"));
        Set<String> skipped = new LinkedHashSet<>(values.skippedStages);
        skipped.remove(name);
        return withStages(stages, skipped);
    }

    /** Leaves one of the timer's stages out. At least one must remain. Replaces an earlier {@link #stage} of it. */
    public StartOptions skipStage(String name) {
        Set<String> skipped = new LinkedHashSet<>(values.skippedStages);
        skipped.add(Objects.requireNonNull(name, "name"));
        Map<String, Duration> stages = new LinkedHashMap<>(values.stages);
        stages.remove(name);
        return withStages(stages, skipped);
    }

    /**
     * Counts only the open time of these business hours, in place of the timer's own {@code hours}. The name is one that
     * a {@link BusinessHoursResolver} knows, or one under {@code session-timer.business-hours}.
     */
    public StartOptions hours(String name) {
        Objects.requireNonNull(name, "name");
        return with(copy -> copy.hours = name);
    }

    /**
     * Puts the timer into a group, such as a tenant, by which {@link SessionTimerAdmin} lists and stops timers. The name
     * has 1 to 128 bytes. The timer keeps it through its stages, and through a restart that names none.
     */
    public StartOptions group(String group) {
        Objects.requireNonNull(group, "group");
        return with(copy -> copy.group = group);
    }

    /**
     * Passes up to 256 KiB to the handler. A {@code String} or {@code byte[]} is stored as it is. Anything else is
     * stored as JSON by the application's Jackson mapper, whose settings decide, for example, whether a date keeps its
     * time zone. Without a mapper bean, a default one is used, which keeps zones and offsets.
     */
    public StartOptions payload(Object payload) {
        Objects.requireNonNull(payload, "payload");
        return with(copy -> copy.payload = payload);
    }

    /** Gives the number of the message that caused this start, so that late and repeated messages do no harm. */
    public StartOptions sequence(long sequence) {
        return with(copy -> copy.sequence = OptionalLong.of(sequence));
    }

    /**
     * Begins a running timer again from its first stage, with this start's timeout, stages, hours and payload. A delivery
     * that is under way or waits for a retry ends, but its handler is not interrupted.
     */
    public StartOptions restart() {
        return with(copy -> copy.restart = true);
    }

    /** Returns the timeout, if one is set. */
    public Optional<Duration> getTimeout() {
        return Optional.ofNullable(values.timeout);
    }

    /** Returns the deadline, if one is set. */
    public Optional<Instant> getDeadline() {
        return Optional.ofNullable(values.deadline);
    }

    /** Returns the instant from which the timer counts, if one is set. */
    public Optional<Instant> getStartedAt() {
        return Optional.ofNullable(values.startedAt);
    }

    /** Returns the time that is used up already, if one is set. */
    public Optional<Duration> getUsed() {
        return Optional.ofNullable(values.used);
    }

    /** Returns the {@code after} of each stage that has one of its own, by the stage's name. */
    public Map<String, Duration> getStages() {
        return values.stages;
    }

    /** Returns the names of the stages that are left out. */
    public Set<String> getSkippedStages() {
        return values.skippedStages;
    }

    /** Returns the name of the business hours, if one is set. */
    public Optional<String> getHours() {
        return Optional.ofNullable(values.hours);
    }

    /** Returns the group, if one is set. */
    public Optional<String> getGroup() {
        return Optional.ofNullable(values.group);
    }

    /** Returns the payload, if one is set. */
    public Optional<Object> getPayload() {
        return Optional.ofNullable(values.payload);
    }

    /** Returns the sequence number, if one is set. */
    public OptionalLong getSequence() {
        return values.sequence;
    }

    /** Returns whether a running timer begins again. */
    public boolean isRestart() {
        return values.restart;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StartOptions that
                && Objects.equals(values.timeout, that.values.timeout)
                && Objects.equals(values.deadline, that.values.deadline)
                && Objects.equals(values.startedAt, that.values.startedAt)
                && Objects.equals(values.used, that.values.used)
                && values.stages.equals(that.values.stages)
                && values.skippedStages.equals(that.values.skippedStages)
                && Objects.equals(values.hours, that.values.hours)
                && Objects.equals(values.group, that.values.group)
                && Objects.equals(values.payload, that.values.payload)
                && values.sequence.equals(that.values.sequence)
                && values.restart == that.values.restart;
    }

    @Override
    public int hashCode() {
        return Objects.hash(
                values.timeout,
                values.deadline,
                values.startedAt,
                values.used,
                values.stages,
                values.skippedStages,
                values.hours,
                values.group,
                values.payload,
                values.sequence,
                values.restart);
    }

    @Override
    public String toString() {
        return "StartOptions[timeout=" + values.timeout
                + ", deadline=" + values.deadline
                + ", payload=" + (values.payload == null ? "none" : "set")
                + ", sequence=" + values.sequence
                + ", restart=" + values.restart
                + (values.startedAt == null ? "" : ", startedAt=" + values.startedAt)
                + (values.used == null ? "" : ", used=" + values.used)
                + (values.stages.isEmpty() ? "" : ", stages=" + values.stages)
                + (values.skippedStages.isEmpty() ? "" : ", skippedStages=" + values.skippedStages)
                + (values.hours == null ? "" : ", hours=" + values.hours)
                + (values.group == null ? "" : ", group=" + values.group)
                + "]";
    }

    private StartOptions withStages(Map<String, Duration> stages, Set<String> skipped) {
        return with(copy -> {
            copy.stages = Collections.unmodifiableMap(stages);
            copy.skippedStages = Collections.unmodifiableSet(skipped);
        });
    }

    private StartOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new StartOptions(copy);
    }

    /** Changed only before options are made of it, whose final field then publishes it to every thread. */
    private static final class Values {
        @Nullable
        Duration timeout;

        @Nullable
        Instant deadline;

        @Nullable
        Instant startedAt;

        @Nullable
        Duration used;

        Map<String, Duration> stages = Map.of();
        Set<String> skippedStages = Set.of();

        @Nullable
        String hours;

        @Nullable
        String group;

        @Nullable
        Object payload;

        OptionalLong sequence = OptionalLong.empty();
        boolean restart;

        Values copy() {
            Values copy = new Values();
            copy.timeout = timeout;
            copy.deadline = deadline;
            copy.startedAt = startedAt;
            copy.used = used;
            copy.stages = stages;
            copy.skippedStages = skippedStages;
            copy.hours = hours;
            copy.group = group;
            copy.payload = payload;
            copy.sequence = sequence;
            copy.restart = restart;
            return copy;
        }
    }
}
