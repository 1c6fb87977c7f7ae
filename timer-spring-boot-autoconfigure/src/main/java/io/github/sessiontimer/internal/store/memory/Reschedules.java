package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.util.OptionalLong;

/** What a reschedule does to one running entry, as in lib/reschedules.lua. */
final class Reschedules {

    private final TimerTable table;
    private final Command.Reschedule change;
    private final TimerDefinition timer;
    private final Deadlines deadlines;

    Reschedules(TimerTable table, Command.Reschedule change, Deadlines deadlines) {
        this.table = table;
        this.change = change;
        this.timer = change.timer();
        this.deadlines = deadlines;
    }

    /** Returns the entry to store. */
    Entry apply(Entry entry) {
        String stage = timer.stageOrFirst(entry.stage);
        long oldAfter = new StagePlan(timer, entry.stages).after(stage);
        if (timer.stagesFromStart()) {
            Deadlines.ensureOrigin(entry, oldAfter);
        }
        entry.stages = entry.stages.with(change.stages());
        if (change.group() != null) {
            entry.group = change.group();
        }
        if (change.payload() != null) {
            entry.payload = change.payload().clone();
        }

        String next = new StagePlan(timer, entry.stages).next(stage);
        if (entry.state == State.FIRING) {
            takeHours(entry);
            entry.hasNextStage = next != null || !timer.declares(stage);
            return entry;
        }

        if (change.stages().skips(stage)) {
            if (next == null) {
                return entry.finished(timer, false, deadlines.now());
            }
            entry.stage = next;
            entry.attempt = 0;
        }
        boolean hasNewAfter = change.stages().mentions(stage);
        if (hasNewAfter) {
            entry.timeout = OptionalLong.empty();
        }
        if (entry.state == State.RETRYING) {
            endRetries(entry);
        }
        // A stage that a later one has brought forward goes back when that one is put off or skipped.
        boolean goesBack = new StagePlan(timer, entry.stages).after(stage) > oldAfter;
        if (move(entry, hasNewAfter || goesBack)) {
            entry.due = Math.max(entry.due, entry.paused.orElse(deadlines.now()));
            entry.ticket = table.ticket(timer);
        }
        return entry;
    }

    /** The stage begins anew, due when its next attempt would have been. */
    private void endRetries(Entry entry) {
        entry.state = State.PENDING;
        entry.due = entry.at;
        entry.attempt = 0;
        entry.failures = 0;
        entry.since = OptionalLong.empty();
        entry.capped = false;
        entry.parked = false;
        entry.ticket = table.ticket(timer);
    }

    /** Moves the deadline of a pending entry, and returns whether it has. */
    private boolean move(Entry entry, boolean hasNewAfter) {
        StagePlan plan = new StagePlan(timer, entry.stages);
        String stage = timer.stageOrFirst(entry.stage);
        String next = plan.next(stage);
        long from = entry.paused.orElse(deadlines.now());
        boolean fromStart = timer.stagesFromStart() && timer.declares(stage);
        boolean keepsSpan = change.hours() != null && change.time().isEmpty() && !hasNewAfter && !fromStart;
        OptionalLong time = keepsSpan ? OptionalLong.of(deadlines.spanLeft(entry)) : change.time();
        takeHours(entry);

        if (change.absolute()) {
            deadlines.setAt(entry, time.orElseThrow(), entry.paused);
        } else if (time.isPresent()) {
            deadlines.set(entry, from, time.getAsLong(), entry.limit);
        } else if (hasNewAfter && !fromStart) {
            deadlines.set(entry, from, plan.after(stage), entry.limit);
        } else if (fromStart && (hasNewAfter || change.hours() != null)) {
            deadlines.setFromStart(entry, plan.after(stage), 0, entry.limit);
        } else if (fromStart
                && !change.stages().isEmpty()
                && next != null
                && deadlines.ofStage(entry, plan.after(next)) < entry.due) {
            // The next stage has been brought forward past this one, which must not hold it up.
            deadlines.setFromStart(entry, plan.after(next), 0, entry.limit);
        } else {
            return false;
        }
        return true;
    }

    private void takeHours(Entry entry) {
        if (change.hours() != null) {
            entry.hours = change.hours();
        }
    }
}
