package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Settings for a single start. Immutable: each method returns a changed copy. */
public final class StartOptions {

    private static final StartOptions DEFAULTS = new StartOptions(null, null, null, OptionalLong.empty(), false);

    private final @Nullable Duration timeout;
    private final @Nullable Instant deadline;
    private final @Nullable Object payload;
    private final OptionalLong sequence;
    private final boolean restart;

    private StartOptions(
            @Nullable Duration timeout,
            @Nullable Instant deadline,
            @Nullable Object payload,
            OptionalLong sequence,
            boolean restart) {
        this.timeout = timeout;
        this.deadline = deadline;
        this.payload = payload;
        this.sequence = sequence;
        this.restart = restart;
    }

    /** Returns the options of a start that leaves everything to the timer's configuration. */
    public static StartOptions defaults() {
        return DEFAULTS;
    }

    /** Fires after this time, of 0 to 10 years, by Redis's clock. Replaces a deadline set earlier. */
    public StartOptions timeout(Duration timeout) {
        return new StartOptions(Objects.requireNonNull(timeout, "timeout"), null, payload, sequence, restart);
    }

    /**
     * Fires when Redis's clock reaches this instant; an instant in the past is due now. Replaces a timeout set earlier.
     */
    public StartOptions deadline(Instant deadline) {
        return new StartOptions(null, Objects.requireNonNull(deadline, "deadline"), payload, sequence, restart);
    }

    /**
     * Passes up to 256 KiB to the handler. A {@code String} or {@code byte[]} is stored as it is. Anything else is
     * stored as JSON by the application's Jackson mapper, whose settings decide, for example, whether a date keeps its
     * time zone.
     */
    public StartOptions payload(Object payload) {
        return new StartOptions(timeout, deadline, Objects.requireNonNull(payload, "payload"), sequence, restart);
    }

    /** Gives the number of the message that caused this start, so that late and repeated messages do no harm. */
    public StartOptions sequence(long sequence) {
        return new StartOptions(timeout, deadline, payload, OptionalLong.of(sequence), restart);
    }

    /** Begins a running timer again from its first stage, with this start's timeout and payload. */
    public StartOptions restart() {
        return new StartOptions(timeout, deadline, payload, sequence, true);
    }

    /** Returns the timeout, if one is set. */
    public Optional<Duration> getTimeout() {
        return Optional.ofNullable(timeout);
    }

    /** Returns the deadline, if one is set. */
    public Optional<Instant> getDeadline() {
        return Optional.ofNullable(deadline);
    }

    /** Returns the payload, if one is set. */
    public Optional<Object> getPayload() {
        return Optional.ofNullable(payload);
    }

    /** Returns the sequence number, if one is set. */
    public OptionalLong getSequence() {
        return sequence;
    }

    /** Returns whether a running timer begins again. */
    public boolean isRestart() {
        return restart;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StartOptions that
                && Objects.equals(timeout, that.timeout)
                && Objects.equals(deadline, that.deadline)
                && Objects.equals(payload, that.payload)
                && sequence.equals(that.sequence)
                && restart == that.restart;
    }

    @Override
    public int hashCode() {
        return Objects.hash(timeout, deadline, payload, sequence, restart);
    }

    @Override
    public String toString() {
        return "StartOptions[timeout=%s, deadline=%s, payload=%s, sequence=%s, restart=%s]"
                .formatted(timeout, deadline, payload == null ? "none" : "set", sequence, restart);
    }
}
