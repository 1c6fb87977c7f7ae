package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One thing to do to one session's timer. Commands name no session, so a caller can build the usual ones once; the
 * Redis store sends an instance that recurs in a batch only once.
 *
 * @param <R> the type of the result
 */
public sealed interface Command<R> {

    TimerDefinition timer();

    /** Returns the payload that the command stores, if any. */
    default byte @Nullable [] payload() {
        return null;
    }

    /** Returns the name of the calendar that the command gives its timer, if any. */
    default @Nullable String hours() {
        return null;
    }

    /** Returns the group that the command gives its timer, or that it asks for, if any. */
    default @Nullable String group() {
        return null;
    }

    /** Returns whether the store may send the command back with {@linkplain OpenTimeQuestion questions}. */
    default boolean mayAsk() {
        return this instanceof Pause || this instanceof Resume || this instanceof Reschedule || this instanceof FireNow;
    }

    /** Returns whether the command counts from the time of an {@link AsOf}. */
    default boolean countsTime() {
        return this instanceof Start || mayAsk();
    }

    static int payloadBytes(List<? extends Command<?>> commands) {
        int bytes = 0;
        for (Command<?> command : commands) {
            byte[] payload = command.payload();
            bytes += payload == null ? 0 : payload.length;
        }
        return bytes;
    }

    /** Gives this command's entry in the results of {@link TimerStore#apply(String, List)} its type. */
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

        public Start withSequence(OptionalLong number) {
            return new Start(timer, time, absolute, ownTimeout, restart, number, payload, rules);
        }

        public Start withTrace(String trace) {
            StartRules withTrace =
                    new StartRules(rules.stages(), rules.hours(), rules.group(), trace, rules.forecast());
            return new Start(timer, time, absolute, ownTimeout, restart, sequence, payload, withTrace);
        }

        public Start withForecast(DeadlineForecast forecast) {
            StartRules withForecast =
                    new StartRules(rules.stages(), rules.hours(), rules.group(), rules.trace(), forecast);
            return new Start(timer, time, absolute, ownTimeout, restart, sequence, payload, withForecast);
        }

        @Override
        public @Nullable String hours() {
            return rules.hours();
        }

        @Override
        public @Nullable String group() {
            return rules.group();
        }

        @Override
        public boolean mayAsk() {
            return hours() != null;
        }

        /** Returns whether the timer needs more than its definition and its deadline to go on. */
        public boolean hasRules() {
            return hours() != null || !rules.stages().isEmpty() || timer.stagesFromStart();
        }

        /** Returns whether the timeout has to be stored, which only a postponement needs. */
        public boolean keepsTimeout() {
            return ownTimeout && timer.overdue().action() == TimerDefinition.Overdue.Action.POSTPONE;
        }
    }

    record Stop(TimerDefinition timer, OptionalLong sequence) implements Command<StopResult> {}

    /** Stops the timer if it is in this group. */
    record StopInGroup(TimerDefinition timer, String group) implements Command<Boolean> {}

    record Pause(TimerDefinition timer) implements Command<Boolean> {}

    record Resume(TimerDefinition timer) implements Command<Boolean> {}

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
            implements Command<Boolean> {}

    record FireNow(TimerDefinition timer) implements Command<Boolean> {}

    /**
     * Has the starts, pauses, resumes, reschedules and fire-nows of its call count from an earlier time, and brings the
     * answers that they need. It must be the call's first command, changes nothing itself, and answers true.
     *
     * @param timer any timer of the call or, with a {@code row}, the one whose keys hold the outbox's marks
     * @param row the row of the outbox that the call comes from. Such a call is applied only once, and fails with a
     *     {@link SkippedRowException} otherwise.
     */
    record AsOf(
            TimerDefinition timer,
            OpenTimeAnswers answers,
            @Nullable RowCopy row) implements Command<Boolean> {

        public AsOf(TimerDefinition timer, OpenTimeAnswers answers) {
            this(timer, answers, null);
        }
    }

    record Replay(TimerDefinition timer) implements Command<Boolean> {}

    record Discard(TimerDefinition timer) implements Command<Boolean> {}

    record Status(TimerDefinition timer) implements Command<Optional<StoredStatus>> {}

    /**
     * Takes in a change that was made outside the store, once, however many instances report it: ends the session's
     * timer, and starts a new one if there is a start. Only the store on Redis has an outside.
     *
     * @param source names a series of changes. The shard keeps the highest position that it has taken in from each, for
     *     {@link #REMEMBERED}, and answers false to one that is no higher.
     * @param position above 0
     * @param after a position that must have been taken in already, or 0; the call fails otherwise
     * @param running the timer runs already and only changes its place, so a full Redis takes it. Its stop needs that.
     */
    record Import(
            TimerDefinition timer,
            String source,
            long position,
            long after,
            @Nullable Start start,
            boolean running) implements Command<Boolean> {

        public static final Duration REMEMBERED = Duration.ofMinutes(10);

        public Import(TimerDefinition timer, String source, long position, long after, @Nullable Start start) {
            this(timer, source, position, after, start, false);
        }
    }
}
