package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One thing to do to one session's timer. Commands name no session, so a caller can build the usual ones once.
 *
 * @param <R> the type of the result
 */
public sealed interface Command<R> {

    TimerDefinition timer();

    /** Changes the step's entry. Only {@link Transition} calls it. */
    R applyTo(Step step);

    /** Returns the payload that the command stores, if any. */
    default byte @Nullable [] payload() {
        return null;
    }

    /** Returns the name of the calendar that the command gives its timer, if any. */
    default @Nullable String hours() {
        return null;
    }

    /** Returns the command's sequence number, if it has one. */
    default OptionalLong sequence() {
        return OptionalLong.empty();
    }

    /** Returns the command with this sequence number, if it takes one and has none of its own. */
    default Command<R> numbered(long number) {
        return this;
    }

    /** Returns whether it reckons with time, and so counts from {@link Caller#asOf} and may need a calendar. */
    default boolean countsTime() {
        return false;
    }

    /** Returns whether it stores something new, so that a store that is full refuses it. */
    default boolean grows() {
        return false;
    }

    static int payloadBytes(List<? extends Command<?>> commands) {
        int bytes = 0;
        for (Command<?> command : commands) {
            byte[] payload = command.payload();
            bytes += payload == null ? 0 : payload.length;
        }
        return bytes;
    }

    /** Gives this command's place in the results of a call its type. */
    @SuppressWarnings("unchecked")
    default R cast(Object result) {
        return (R) result;
    }

    /**
     * Starts the first stage that is not skipped.
     *
     * @param time a span from now, or a deadline if {@code absolute}; jitter included
     * @param ownTimeout whether the caller chose the time, so that a postponement cannot take it from the definition
     */
    @SuppressWarnings("ArrayRecordComponent") // Commands are never compared, and the payload is not copied again.
    record Start(
            TimerDefinition timer,
            long time,
            boolean absolute,
            boolean ownTimeout,
            boolean restart,
            OptionalLong sequence,
            byte @Nullable [] payload,
            StartRules rules)
            implements Command<StartResult> {

        public Start(
                TimerDefinition timer,
                long time,
                boolean absolute,
                boolean ownTimeout,
                boolean restart,
                OptionalLong sequence,
                byte @Nullable [] payload) {
            this(timer, time, absolute, ownTimeout, restart, sequence, payload, StartRules.of(timer));
        }

        @Override
        public StartResult applyTo(Step step) {
            return new Starts(step, this).apply();
        }

        @Override
        public Start numbered(long number) {
            OptionalLong own = OptionalLong.of(sequence.orElse(number));
            return new Start(timer, time, absolute, ownTimeout, restart, own, payload, rules);
        }

        public Start withTrace(String trace) {
            StartRules withTrace =
                    new StartRules(rules.stages(), rules.hours(), rules.group(), trace, rules.backdating());
            return new Start(timer, time, absolute, ownTimeout, restart, sequence, payload, withTrace);
        }

        @Override
        public @Nullable String hours() {
            return rules.hours();
        }

        @Override
        public boolean countsTime() {
            return true;
        }

        @Override
        public boolean grows() {
            return true;
        }

        /** Returns whether the timeout has to be stored, which only a postponement needs. */
        public boolean keepsTimeout() {
            return ownTimeout && timer.overdue().action() == TimerDefinition.Overdue.Action.POSTPONE;
        }
    }

    /** Starts a timer, after {@link MakeWay}, with a deadline that was set outside the store. */
    record Adopt(TimerDefinition timer, long dueAt) implements Command<StartResult> {

        @Override
        public StartResult applyTo(Step step) {
            return new Starts(step, new Start(timer, dueAt, true, false, false, OptionalLong.empty(), null)).adopt();
        }

        @Override
        public boolean grows() {
            return true;
        }
    }

    record Stop(TimerDefinition timer, OptionalLong sequence) implements Command<StopResult> {
        @Override
        public StopResult applyTo(Step step) {
            return new Stops(step).stop(sequence);
        }

        @Override
        public Stop numbered(long number) {
            return new Stop(timer, OptionalLong.of(number));
        }
    }

    /** A stop that also tells how far the timer had come. */
    record MeasuredStop(Stop stop) implements Command<Stopped> {
        @Override
        public TimerDefinition timer() {
            return stop.timer();
        }

        @Override
        public OptionalLong sequence() {
            return stop.sequence();
        }

        @Override
        public Stopped applyTo(Step step) {
            Entry before = step.entry.copy();
            return Stopped.of(stop.applyTo(step), step.timer, before, step.now);
        }
    }

    /** Stops what the session's timer has in this group. */
    record StopInGroup(TimerDefinition timer, String group) implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return new Stops(step).stopInGroup(group);
        }
    }

    /**
     * Ends the timer to make way for a start that stands for an event outside the store. Dead letters stay.
     *
     * @param keepsOwed whether a delivery that has begun stays too
     */
    record MakeWay(TimerDefinition timer, boolean keepsOwed) implements Command<StopResult> {
        @Override
        public StopResult applyTo(Step step) {
            return new Stops(step).makeWay(keepsOwed);
        }
    }

    /** Removes every trace of the session's timer, its history included. */
    record Erase(TimerDefinition timer) implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return new Stops(step).erase();
        }
    }

    record Pause(TimerDefinition timer, OptionalLong sequence) implements Command<Boolean> {
        public Pause(TimerDefinition timer) {
            this(timer, OptionalLong.empty());
        }

        @Override
        public Boolean applyTo(Step step) {
            return new Pauses(step).pause(sequence);
        }

        @Override
        public Pause numbered(long number) {
            return new Pause(timer, OptionalLong.of(number));
        }

        @Override
        public boolean countsTime() {
            return true;
        }
    }

    record Resume(TimerDefinition timer, OptionalLong sequence) implements Command<Boolean> {
        public Resume(TimerDefinition timer) {
            this(timer, OptionalLong.empty());
        }

        @Override
        public Boolean applyTo(Step step) {
            return new Pauses(step).resume(sequence);
        }

        @Override
        public Resume numbered(long number) {
            return new Resume(timer, OptionalLong.of(number));
        }

        @Override
        public boolean countsTime() {
            return true;
        }
    }

    /**
     * Changes what is given, and keeps the rest.
     *
     * @param time what is left of the current stage, or its deadline if {@code absolute}
     */
    @SuppressWarnings("ArrayRecordComponent") // Commands are never compared, and the payload is not copied again.
    record Reschedule(
            TimerDefinition timer,
            OptionalLong time,
            boolean absolute,
            OwnStages stages,
            @Nullable String hours,
            @Nullable String group,
            byte @Nullable [] payload)
            implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return new Reschedules(step).reschedule(this);
        }

        @Override
        public boolean countsTime() {
            return true;
        }

        @Override
        public boolean grows() {
            return payload != null || group != null;
        }
    }

    record FireNow(TimerDefinition timer) implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return new Reschedules(step).fireNow();
        }

        @Override
        public boolean countsTime() {
            return true;
        }
    }

    /** Has the dead letters that were made by this time delivered again, or a group's only, and answers their number. */
    record Replay(
            TimerDefinition timer, long diedBy, @Nullable String group) implements Command<Integer> {
        public Replay(TimerDefinition timer, long diedBy) {
            this(timer, diedBy, null);
        }

        @Override
        public Integer applyTo(Step step) {
            return new DeadLetters(step, diedBy, group).replay();
        }
    }

    /** Removes the dead letters that were made by this time, or a group's only, and answers their number. */
    record Discard(
            TimerDefinition timer, long diedBy, @Nullable String group) implements Command<Integer> {
        public Discard(TimerDefinition timer, long diedBy) {
            this(timer, diedBy, null);
        }

        @Override
        public Integer applyTo(Step step) {
            return new DeadLetters(step, diedBy, group).discard();
        }
    }

    /** Works out the deadlines by which lists find the timer, where a change or a move has had to leave that open. */
    record ListStages(TimerDefinition timer) implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return StageDeadlines.workOut(step);
        }

        @Override
        public boolean countsTime() {
            return true;
        }
    }

    record Status(TimerDefinition timer) implements Command<Optional<StoredStatus>> {
        @Override
        public Optional<StoredStatus> applyTo(Step step) {
            return StoredStatus.of(timer, step.entry, step.now);
        }
    }

    /** Asks whether the delivery with this event id has begun, and has not ended. */
    record IsCurrent(TimerDefinition timer, String namespace, String sessionId, String eventId)
            implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return step.entry.countdowns().stream()
                    .filter(countdown -> countdown.lease != null || countdown.state == Countdown.State.RETRYING)
                    .map(countdown -> EventIds.of(
                            namespace,
                            timer,
                            sessionId,
                            timer.stageOrFirst(countdown.stage),
                            countdown.occurrence,
                            countdown.dueAt))
                    .anyMatch(eventId::equals);
        }
    }

    /** Leases the entry's head, which a store has found due. */
    record Claim(TimerDefinition timer, String token, long leaseSpan, boolean provisional) implements Command<Boolean> {
        @Override
        public Boolean applyTo(Step step) {
            return new Deliveries(step).claim(this);
        }
    }

    /** Ends the delivery that is held under this token. */
    record Settle(TimerDefinition timer, String token, Ending ending) implements Command<Settled> {
        @Override
        public Settled applyTo(Step step) {
            return new Deliveries(step).settle(token, ending);
        }
    }

    /**
     * Deals with an entry that a poll has met and could not claim: its lease has run out, or the instance does not
     * listen to its stage. It answers with the dead letter, if it has made one.
     */
    record Recover(WatchedTimer watched) implements Command<Optional<Countdown>> {
        @Override
        public TimerDefinition timer() {
            return watched.timer();
        }

        @Override
        public Optional<Countdown> applyTo(Step step) {
            return new Deliveries(step).recover(watched);
        }
    }
}
