package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OwnStages;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One session's timer: the fields of the record in docs/storage.md. An absent timer is an ended one. */
final class Entry implements Cloneable {

    enum State {
        PENDING,
        FIRING,
        RETRYING,
        DEAD,
        ENDED
    }

    final String sessionId;
    State state = State.ENDED;

    @Nullable
    String stage;

    long due;
    /** When its lease ends, it is retried, it died, or it is forgotten, according to its state. */
    long at;

    long ticket;
    int attempt;
    int failures;
    boolean hasNextStage;
    boolean begun;
    boolean parked;
    /** Until when it reports that it fired. */
    long fired;

    @Nullable
    String token;

    @Nullable
    String group;

    @Nullable
    String trace;

    String error = "";
    OptionalLong paused = OptionalLong.empty();
    OptionalLong limit = OptionalLong.empty();
    OptionalLong timeout = OptionalLong.empty();
    OptionalLong sequence = OptionalLong.empty();
    /** The number of the earliest start that it still rests on, for its deadline or for its lifetime. */
    OptionalLong firstSequence = OptionalLong.empty();

    OptionalLong high = OptionalLong.empty();
    OptionalLong stopped = OptionalLong.empty();
    byte @Nullable [] payload;

    /** The highest start as it would run on its own, in case a stop from between the two starts is on its way. */
    @Nullable
    Entry successor;

    OwnStages stages = OwnStages.NONE;

    @Nullable
    String hours;

    /** Where stages count from the start: since when the timer has been running, and how long it had run before. */
    OptionalLong origin = OptionalLong.empty();

    long used;
    /** A deadline in business hours was set to the open time {@code span} after {@code since}. */
    OptionalLong since = OptionalLong.empty();

    long span;
    /** Whether {@code limit} cuts a deadline in business hours when that is worked out again. */
    boolean capped;

    Entry(String sessionId) {
        this.sessionId = sessionId;
    }

    /** Returns a copy that a transition can change without changing this entry. */
    Entry copy() {
        try {
            Entry copy = (Entry) clone();
            copy.successor = successor == null ? null : successor.copy();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    int size() {
        return payload == null ? 0 : payload.length;
    }

    boolean isRunning() {
        return state == State.PENDING || state == State.RETRYING || (state == State.FIRING && hasNextStage);
    }

    /** Returns the state in which it is listed. No list has {@code FIRED}, which stands for any that has ended. */
    TimerStatus.State listedState() {
        return switch (state) {
            case PENDING -> paused.isPresent() ? TimerStatus.State.PAUSED : TimerStatus.State.PENDING;
            case RETRYING -> paused.isPresent() ? TimerStatus.State.PAUSED : TimerStatus.State.RETRYING;
            case FIRING -> TimerStatus.State.FIRING;
            case DEAD -> TimerStatus.State.DEAD;
            case ENDED -> TimerStatus.State.FIRED;
        };
    }

    boolean isHeldUnder(Lease lease) {
        return lease.token().equals(token);
    }

    void endDelivery(State next) {
        state = next;
        token = null;
        hasNextStage = false;
        begun = false;
    }

    /** For a paused timer, time stands still. */
    void retryAfter(long delay, long now) {
        endDelivery(State.RETRYING);
        at = paused.orElse(now) + delay;
    }

    void bury(String reason, long now) {
        endDelivery(State.DEAD);
        at = now;
        error = reason;
        paused = OptionalLong.empty();
    }

    /** That is so after a numbered restart, unless {@code max-lifetime} has cut the deadline. */
    boolean hasDeadlineOf(Entry higherStart) {
        return higherStart.sequence.equals(sequence) && higherStart.due <= limit.orElse(Long.MIN_VALUE);
    }

    /** Returns what is left after a stop: the sequence numbers, for as long as they are remembered. */
    Entry stopped(TimerDefinition timer, long now) {
        Entry left = new Entry(sessionId);
        left.high = high;
        left.stopped = stopped;
        left.at = now + (high.isPresent() || stopped.isPresent() ? Micros.of(timer.remember()) : 0);
        return left;
    }

    /** Returns what is left after any other end. That includes the successor, which a late stop must still set going. */
    Entry finished(TimerDefinition timer, boolean hasFired, long now) {
        Entry left = stopped(timer, now);
        if (hasFired) {
            left.fired = now + Micros.of(timer.keepFired());
            left.at = Math.max(left.at, left.fired);
            left.due = due;
            left.stage = stage;
            left.attempt = attempt;
        }
        if (successor != null && !hasDeadlineOf(successor)) {
            left.successor = successor;
            left.firstSequence = firstSequence;
        }
        return left;
    }
}
