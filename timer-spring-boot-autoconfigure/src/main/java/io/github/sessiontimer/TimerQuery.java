package io.github.sessiontimer;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which sessions of one timer to list or count. Immutable: each method returns a changed copy. */
public final class TimerQuery {

    /** The most entries on one page. */
    public static final int MAX_LIMIT = 1000;

    private static final int DEFAULT_LIMIT = 100;

    private final String timer;
    private final TimerStatus.State state;
    private final @Nullable String stage;
    private final @Nullable String group;
    private final @Nullable Instant dueBefore;
    private final int limit;
    private final @Nullable String cursor;

    private TimerQuery(
            String timer,
            TimerStatus.State state,
            @Nullable String stage,
            @Nullable String group,
            @Nullable Instant dueBefore,
            int limit,
            @Nullable String cursor) {
        this.timer = timer;
        this.state = state;
        this.stage = stage;
        this.group = group;
        this.dueBefore = dueBefore;
        this.limit = limit;
        this.cursor = cursor;
    }

    /** Returns the query for the first 100 sessions in which this timer is pending. */
    public static TimerQuery of(String timer) {
        Objects.requireNonNull(timer, "timer");
        return new TimerQuery(timer, TimerStatus.State.PENDING, null, null, null, DEFAULT_LIMIT, null);
    }

    /**
     * Selects the timers in this state. Pending, paused and firing timers come by deadline, retrying ones by their next
     * attempt, and dead letters oldest first. Each page of {@code FIRING} reads all that are firing, in small steps.
     *
     * @throws IllegalArgumentException for {@code FIRED}, since a timer that has ended is in no list
     */
    public TimerQuery state(TimerStatus.State state) {
        if (Objects.requireNonNull(state, "state") == TimerStatus.State.FIRED) {
            throw new IllegalArgumentException("The state FIRED cannot be listed, since such a timer has ended."
                    + " Ask for one session's status or history.");
        }
        return new TimerQuery(timer, state, stage, group, dueBefore, limit, cursor);
    }

    /**
     * Has the order and {@link #dueBefore} go by this stage's deadline, whatever stage a timer is in. It is for a timer
     * with {@code stages-from: start}, and the states {@code PAUSED} and {@code PENDING}. The latter then has all that
     * run, also while they fire or retry. Timers that skip the stage are left out.
     *
     * <p>The first stage has no list of its own. It selects the timers that wait in it, and passes over the others.
     */
    public TimerQuery stage(String stage) {
        return new TimerQuery(timer, state, Objects.requireNonNull(stage, "stage"), group, dueBefore, limit, cursor);
    }

    /** Selects only the timers that were started with this {@linkplain StartOptions#group group}. */
    public TimerQuery group(String group) {
        return new TimerQuery(timer, state, stage, Objects.requireNonNull(group, "group"), dueBefore, limit, cursor);
    }

    /**
     * Selects only the timers whose {@linkplain TimerStatus#dueAt deadline} lies before this instant. For a paused
     * timer, it counts the time that is left as if the calendar were always open. With {@code FIRING}, {@code RETRYING}
     * or {@code DEAD}, a page also reads past those that are due later.
     */
    public TimerQuery dueBefore(Instant instant) {
        return new TimerQuery(timer, state, stage, group, Objects.requireNonNull(instant, "instant"), limit, cursor);
    }

    /** Sets the most entries on a page, 1 to 1,000. */
    public TimerQuery limit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("The limit is " + limit + ". It must be 1 to " + MAX_LIMIT + ".");
        }
        return new TimerQuery(timer, state, stage, group, dueBefore, limit, cursor);
    }

    /** Goes on after an earlier page of the same timer, state, stage and group, whose {@link TimerPage#next} this is. */
    public TimerQuery after(String cursor) {
        return new TimerQuery(timer, state, stage, group, dueBefore, limit, Objects.requireNonNull(cursor, "cursor"));
    }

    /** Returns the timer's name. */
    public String getTimer() {
        return timer;
    }

    /** Returns the state, which is {@code PENDING} unless another is set. */
    public TimerStatus.State getState() {
        return state;
    }

    /** Returns the stage whose deadline counts, if one is set. */
    public Optional<String> getStage() {
        return Optional.ofNullable(stage);
    }

    /** Returns the group, if one is set. */
    public Optional<String> getGroup() {
        return Optional.ofNullable(group);
    }

    /** Returns the bound on the deadlines, if one is set. */
    public Optional<Instant> getDueBefore() {
        return Optional.ofNullable(dueBefore);
    }

    /** Returns the most entries on a page. */
    public int getLimit() {
        return limit;
    }

    /** Returns the cursor, if one is set. */
    public Optional<String> getAfter() {
        return Optional.ofNullable(cursor);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimerQuery that
                && timer.equals(that.timer)
                && state == that.state
                && Objects.equals(stage, that.stage)
                && Objects.equals(group, that.group)
                && Objects.equals(dueBefore, that.dueBefore)
                && limit == that.limit
                && Objects.equals(cursor, that.cursor);
    }

    @Override
    public int hashCode() {
        return Objects.hash(timer, state, stage, group, dueBefore, limit, cursor);
    }

    @Override
    public String toString() {
        return "TimerQuery[timer=%s, state=%s, stage=%s, group=%s, dueBefore=%s, limit=%d, after=%s]"
                .formatted(timer, state, stage, group, dueBefore, limit, cursor);
    }
}
