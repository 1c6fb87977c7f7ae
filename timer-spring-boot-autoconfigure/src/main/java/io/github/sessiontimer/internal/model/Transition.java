package io.github.sessiontimer.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Applies the commands of one call to one entry, at one time. The entry that it is given stays as it is. */
public final class Transition {

    private final Entry before;
    private final long now;
    private final long ticket;
    private final Caller caller;
    private final List<HistoryNote> notes = new ArrayList<>(0);
    private Entry entry;
    private boolean erasesHistory;

    /** {@code ticket} is above that of any earlier call. */
    public Transition(Entry stored, long now, long ticket, Caller caller) {
        this.before = stored.isForgotten(now) ? new Entry() : stored;
        this.entry = before;
        this.now = now;
        this.ticket = ticket;
        this.caller = caller;
    }

    /** Throws a {@link CalendarNeededException} if the caller lacks a calendar. */
    public <R> R apply(Command<R> command) {
        Entry seen = isAboutDelivery(command) ? entry : withoutProvisionalClaim(entry);
        Step step = new Step(command.timer(), seen.copy(), before.numbers, timeOf(command), ticket, caller);
        R result = command.applyTo(step);
        StageDeadlines.update(step, seen);
        if (!command.timer().keepHistory().isZero()) {
            step.notes.forEach(note -> notes.add(note.at(now)));
        }
        if (command instanceof Command.Erase) {
            erasesHistory = true;
            notes.clear();
        }
        noteHoldUp(command.timer(), seen, step.entry);
        Entry changed = withForgetAt(command.timer(), seen, step.entry);
        if (!changed.equals(seen)) {
            entry = changed;
        }
        return result;
    }

    /** Returns the entry to store. */
    public Entry entry() {
        return entry;
    }

    @SuppressWarnings("ReferenceEquality") // A command that changes nothing leaves the very same entry.
    public boolean changesEntry() {
        return entry != before;
    }

    /** Returns what to add to the session's history, after erasing that if {@link #erasesHistory} says so. */
    public List<HistoryNote> notes() {
        return notes;
    }

    public boolean erasesHistory() {
        return erasesHistory;
    }

    private static boolean isAboutDelivery(Command<?> command) {
        return command instanceof Command.Settle
                || command instanceof Command.Recover
                || command instanceof Command.Status
                || command instanceof Command.IsCurrent;
    }

    private static Entry withoutProvisionalClaim(Entry entry) {
        Lease lease = entry.lease();
        if (lease == null || !lease.provisional()) {
            return entry;
        }
        Entry unclaimed = entry.copy();
        requireNonNull(unclaimed.head()).lease = null;
        return unclaimed;
    }

    /** A command that counts from an earlier time never counts from before a pause. */
    private long timeOf(Command<?> command) {
        if (caller.asOf().isEmpty() || !command.countsTime()) {
            return now;
        }
        return Math.max(caller.asOf().getAsLong(), entry.current == null ? 0 : entry.current.pausedAt.orElse(0));
    }

    private void noteHoldUp(TimerDefinition timer, Entry old, Entry changed) {
        Countdown current = changed.current;
        boolean mayLapse = timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE;
        if (mayLapse && !old.owed.isEmpty() && changed.owed.isEmpty() && current != null && current.dueAt < now) {
            current.heldUpUntil = OptionalLong.of(now);
        }
    }

    /** Numbers are remembered from the timer's end, or from the last number that came after it. */
    private Entry withForgetAt(TimerDefinition timer, Entry old, Entry changed) {
        if (changed.current == null && changed.successor == null) {
            changed.restsOn = OptionalLong.empty();
        }
        if (changed.isLive()) {
            changed.forgetAt = 0;
            return changed;
        }
        if (!changed.numbers.equals(Numbers.NONE) && (old.isLive() || !changed.numbers.equals(old.numbers))) {
            changed.forgetAt = Math.max(changed.forgetAt, now + Micros.of(timer.remember()));
        }
        if (changed.fired != null) {
            changed.forgetAt = Math.max(changed.forgetAt, changed.fired.until());
        }
        return changed.isForgotten(now) ? new Entry() : changed;
    }
}
