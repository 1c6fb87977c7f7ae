package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One command's view of its entry and its circumstances. Only the model can look inside. */
public final class Step {

    final TimerDefinition timer;

    /** The command's own copy, which it changes in place. */
    final Entry entry;

    /** The time that the command counts from. */
    final long now;

    final Caller caller;
    final Deadlines deadlines;
    final Repeats repeats;
    final List<HistoryNote> notes = new ArrayList<>(1);
    private final Numbers numbersBeforeCall;
    private final long ticket;

    Step(TimerDefinition timer, Entry entry, Numbers numbersBeforeCall, long now, long ticket, Caller caller) {
        this.timer = timer;
        this.entry = entry;
        this.numbersBeforeCall = numbersBeforeCall;
        this.now = now;
        this.ticket = ticket;
        this.caller = caller;
        this.deadlines = new Deadlines(caller.calendars(), now);
        this.repeats = new Repeats(timer, deadlines);
    }

    long ticket() {
        return timer.ordered() ? ticket : 0;
    }

    /**
     * Returns whether a higher number of this kind has been seen, or the same one in an earlier call. So the steps of
     * one change apply in order, and the change is stale when it is sent again.
     */
    boolean hasSeen(Function<Numbers, OptionalLong> highest, OptionalLong number) {
        return Numbers.isAbove(highest.apply(entry.numbers), number)
                || Numbers.isAtLeast(highest.apply(numbersBeforeCall), number);
    }

    /** Returns the current countdown, unless its last stage is in a handler. */
    @Nullable
    Countdown running() {
        Countdown current = entry.current;
        return current != null && (current.lease == null || current.hasNextStage(timer)) ? current : null;
    }

    /** Returns the stage that a note names if it is about the timer as a whole. */
    @Nullable
    String stage() {
        List<Countdown> all = entry.current != null ? List.of(entry.current) : entry.countdowns();
        return all.isEmpty() ? null : all.get(0).stage;
    }

    /** Notes a change of a countdown that was in this stage. */
    void note(String action, String text, @Nullable String stage, Countdown after) {
        note(action, text, stage, after.sequence, after);
    }

    /** {@code after} is the countdown whose next deadline or attempt the note tells, if it waits for one. */
    void note(String action, String text, @Nullable String stage, OptionalLong sequence, @Nullable Countdown after) {
        boolean waits =
                after != null && after.lease == null && !after.isPaused() && after.state != Countdown.State.DEAD;
        OptionalLong next = after != null && waits ? OptionalLong.of(after.claimableAt()) : OptionalLong.empty();
        notes.add(new HistoryNote(now, action, stage, sequence, next, "", text));
    }
}
