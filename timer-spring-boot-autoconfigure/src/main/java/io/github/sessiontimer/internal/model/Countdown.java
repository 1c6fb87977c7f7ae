package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one start has set going: a stage, its deadline, and how far its delivery has come. */
public final class Countdown implements Cloneable {

    /** A claim leaves the state as it is, and adds a {@link Lease}. */
    public enum State {
        PENDING,
        RETRYING,
        DEAD
    }

    public State state = State.PENDING;
    public @Nullable Lease lease;

    /** Its stored name. Null stands for the first stage of whoever handles the timer. */
    public @Nullable String stage;

    /** The stage's deadline. Retries and replays leave it alone, as the event's id is made of it. */
    public long dueAt;

    public long retryAt;
    public long diedAt;
    public @Nullable Blob error;

    /** The deliveries of this stage that have ended, and how many of them were the handler's failure. */
    public int attempts;

    public int failures;

    /** While it is paused its other times stand still, and {@link #dueAt} is this plus the open time that is left. */
    public OptionalLong pausedAt = OptionalLong.empty();

    public OptionalLong lifetimeEnd = OptionalLong.empty();

    /** The start's own timeout, kept only for {@code overdue.action: postpone}. */
    public OptionalLong ownTimeout = OptionalLong.empty();

    public OptionalLong sequence = OptionalLong.empty();
    public @Nullable Blob payload;
    public @Nullable String group;
    public @Nullable String trace;
    public OwnStages ownStages = OwnStages.NONE;

    /** The name of the calendar whose open time it counts. */
    public @Nullable String hours;

    /** Since when it has been running, and how long it had run before. Only a timer that needs them has them. */
    public OptionalLong origin = OptionalLong.empty();

    public long usedBeforeOrigin;

    /** Where stages count from the start: the deadline of each but the first, by its stored name. */
    public Map<String, Long> stageDeadlines = Map.of();

    /** Which one of a stage that repeats it is, from 1. */
    public int occurrence = 1;

    /** The time used at which this occurrence is due, and from which the next counts. If empty, the deadline tells. */
    public OptionalLong usedWhenDue = OptionalLong.empty();

    /** Missed occurrences were passed over for this one. It is delivered however late, or a backlog could starve it. */
    public boolean caughtUp;

    /** A deadline in business hours was set to the open time {@link #span} after this time. */
    public OptionalLong spanBegan = OptionalLong.empty();

    public long span;

    /** Whether {@link #lifetimeEnd} cuts a deadline in business hours when that is worked out again. */
    public boolean cutByLifetime;

    /** Breaks ties among the equal deadlines of an ordered timer; otherwise 0. */
    public long ticket;

    /** It fell due before an instance that does not listen to its stage, and waits for one that does. */
    public boolean parked;

    /** A handler has chosen this deadline. */
    public boolean snoozed;

    /** The stage's handler has returned, and only the next stage's deadline is still to be worked out. */
    public boolean handled;

    /** It was stopped or replaced while its delivery was owed, so no later stage follows. */
    public boolean endsWithStage;

    /** It was due, but had to wait behind an owed delivery until then. That is no lateness for {@code overdue}. */
    public OptionalLong heldUpUntil = OptionalLong.empty();

    public Countdown copy() {
        try {
            return (Countdown) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public boolean isPaused() {
        return pausedAt.isPresent();
    }

    /** Returns whether it waits in this state, paused or not, and is in no handler. */
    public boolean waitsAs(State wanted) {
        return state == wanted && lease == null;
    }

    boolean waitsForDeadlineAfter(long time) {
        return waitsAs(State.PENDING) && dueAt > time;
    }

    /** One that has lost two leases may be what kills its instances, or may only have been claimed with that. */
    public boolean isSuspect() {
        return attempts - failures >= 2;
    }

    /** Returns the time from which it can be claimed. */
    public long claimableAt() {
        return state == State.RETRYING ? retryAt : dueAt;
    }

    /** Returns the state that users see. */
    public TimerStatus.State shownState() {
        if (lease != null) {
            return TimerStatus.State.FIRING;
        }
        return switch (state) {
            case PENDING -> isPaused() ? TimerStatus.State.PAUSED : TimerStatus.State.PENDING;
            case RETRYING -> isPaused() ? TimerStatus.State.PAUSED : TimerStatus.State.RETRYING;
            case DEAD -> TimerStatus.State.DEAD;
        };
    }

    /** Returns the stage that follows by this instance's definition, or null if there is none. */
    public @Nullable String nextStage(TimerDefinition timer) {
        return endsWithStage ? null : plan(timer).next(timer.stageOrFirst(stage));
    }

    /** A repeat counts as one. While it is in a handler, that goes by the stages of the instance that has it, which decides what follows. */
    boolean hasNextStage(TimerDefinition timer) {
        if (Repeats.mayRecur(this, timer)) {
            return true;
        }
        String name = timer.stageOrFirst(stage);
        if (endsWithStage || plan(timer).skipsAllAfter(name)) {
            return false;
        }
        return lease != null ? lease.hasNextStage() : timer.stageAfter(name) != null || !timer.declares(name);
    }

    /** Returns whether its last stage has been claimed, so that a start begins a new timer beside it. */
    boolean isInLastDelivery(TimerDefinition timer) {
        return (lease != null || (state == State.RETRYING && !isPaused())) && !hasNextStage(timer);
    }

    StagePlan plan(TimerDefinition timer) {
        return new StagePlan(timer, ownStages);
    }

    /** Returns the time on its own clock, which stands still while it is paused. */
    long clockAt(long now) {
        return pausedAt.orElse(now);
    }

    /** Returns what one of its times would become if its pause ended now. */
    long resumed(long time, long now) {
        return now + Math.max(0, time - clockAt(now));
    }

    /** Moves each time that has stood still, so that it is as far ahead now as it was at the pause. */
    void endPause(long now) {
        if (waitsAs(State.PENDING)) {
            dueAt = resumed(dueAt, now);
        } else if (waitsAs(State.RETRYING)) {
            retryAt = resumed(retryAt, now);
        }
        if (lifetimeEnd.isPresent()) {
            lifetimeEnd = OptionalLong.of(resumed(lifetimeEnd.getAsLong(), now));
        }
        if (origin.isPresent()) {
            origin = OptionalLong.of(Math.max(0, origin.getAsLong() + now - clockAt(now)));
        }
        pausedAt = OptionalLong.empty();
    }

    void forgetSpan() {
        spanBegan = OptionalLong.empty();
        span = 0;
    }

    void goOnTo(String nextStage, TimerDefinition timer) {
        beginStage(timer.storedStage(nextStage));
        ownTimeout = OptionalLong.empty();
        snoozed = false;
        handled = false;
        occurrence = 1;
        usedWhenDue = OptionalLong.empty();
    }

    /** Makes it a dead letter. */
    public void die(String reason, long now) {
        state = State.DEAD;
        diedAt = now;
        error = Blob.of(reason);
        retryAt = 0;
        parked = false;
        pausedAt = OptionalLong.empty();
    }

    /** Has it wait for a deadline that the caller sets, as a new event. */
    void beginStage(@Nullable String name) {
        stage = name;
        state = State.PENDING;
        retryAt = 0;
        attempts = 0;
        failures = 0;
        parked = false;
        caughtUp = false;
    }

    void retryAfter(long delay, long now) {
        state = State.RETRYING;
        retryAt = clockAt(now) + delay;
        parked = false;
    }

    /** That is so after a numbered restart, unless {@code max-lifetime} has cut the deadline. */
    public boolean hasDeadlineOf(Countdown higherStart) {
        return higherStart.sequence.equals(sequence) && higherStart.dueAt <= lifetimeEnd.orElse(Long.MIN_VALUE);
    }

    @SuppressWarnings("ReferenceEquality") // Two dead letters of a session can be equal.
    public boolean isSame(@Nullable Countdown other) {
        return this == other;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Countdown that && fields().equals(that.fields());
    }

    @Override
    public int hashCode() {
        return fields().hashCode();
    }

    @Override
    public String toString() {
        return fields().toString();
    }

    private List<@Nullable Object> fields() {
        return Arrays.asList(
                state,
                lease,
                stage,
                dueAt,
                retryAt,
                diedAt,
                error,
                attempts,
                failures,
                pausedAt,
                lifetimeEnd,
                ownTimeout,
                sequence,
                payload,
                group,
                trace,
                ownStages,
                hours,
                origin,
                usedBeforeOrigin,
                occurrence,
                usedWhenDue,
                caughtUp,
                stageDeadlines,
                spanBegan,
                span,
                cutByLifetime,
                ticket,
                parked,
                snoozed,
                handled,
                endsWithStage,
                heldUpUntil);
    }
}
