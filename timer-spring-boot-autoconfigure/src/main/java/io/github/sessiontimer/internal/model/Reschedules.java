package io.github.sessiontimer.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.List;
import java.util.OptionalLong;

/** What a reschedule and a fire-now do. Neither creates a timer. */
record Reschedules(Step step) {

    boolean reschedule(Command.Reschedule change) {
        Countdown running = step.running();
        if (running == null) {
            return false;
        }
        String storedStage = running.stage;
        String stage = step.timer.stageOrFirst(storedStage);
        long oldAfter = running.plan(step.timer).after(stage);
        Deadlines.ensureOrigin(running, step.timer);
        running.ownStages = running.ownStages.with(change.stages());
        running.group = change.group() != null ? change.group() : running.group;
        running.payload = change.payload() != null ? Blob.of(change.payload()) : running.payload;
        if (running.lease != null) {
            if (step.timer.stagesFromStart()
                    && (change.hours() != null || running.plan(step.timer).after(stage) != oldAfter)) {
                step.repeats.pinToStart(running);
            } else if (change.hours() != null) {
                running.usedWhenDue = OptionalLong.empty();
            }
            takeHours(running, change);
        } else if (new StagePlan(step.timer, change.stages()).skips(stage) && running.nextStage(step.timer) == null) {
            step.entry.remove(running);
        } else {
            moveStage(running, change, oldAfter);
        }
        step.note("rescheduled", "", storedStage, running.sequence, step.entry.current);
        return true;
    }

    /** What is due already keeps its place in a backlog, unless it might then be too late to be delivered. */
    boolean fireNow() {
        List<Countdown> waiting = step.entry.countdowns();
        waiting.removeIf(countdown -> countdown.lease != null || countdown.state == Countdown.State.DEAD);
        // Nothing here would deliver a stage that has been renamed or dropped.
        waiting.removeIf(countdown -> !step.timer.declares(step.timer.stageOrFirst(countdown.stage)));
        for (Countdown countdown : waiting) {
            if (countdown.isPaused()) {
                new Pauses(step).end(countdown);
            }
            if (countdown.state == Countdown.State.RETRYING) {
                countdown.retryAt = Math.min(countdown.retryAt, step.now);
            } else if (countdown.dueAt > step.now
                    || step.timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE) {
                // The occurrences that follow come forward with it, unless it is only a snooze that ends.
                countdown.usedWhenDue = countdown.snoozed ? countdown.usedWhenDue : OptionalLong.empty();
                countdown.dueAt = step.now;
                countdown.ticket = step.ticket();
                countdown.forgetSpan();
            }
            step.note("rescheduled", "fired now", countdown.stage, countdown);
        }
        return !waiting.isEmpty();
    }

    private void moveStage(Countdown running, Command.Reschedule change, long oldAfter) {
        TimerDefinition timer = step.timer;
        String stage = timer.stageOrFirst(running.stage);
        if (running.state == Countdown.State.RETRYING) {
            if (change.hours() == null) {
                step.repeats.pin(running);
            }
            // The stage begins anew, due when its next attempt would have been.
            running.dueAt = running.retryAt;
            running.beginStage(running.stage);
            running.forgetSpan();
            running.cutByLifetime = false;
            running.ticket = step.ticket();
        }
        StagePlan changes = new StagePlan(timer, change.stages());
        if (changes.skips(stage)) {
            running.goOnTo(requireNonNull(running.nextStage(timer)), timer);
        }
        if (changes.mentions(stage)) {
            running.ownTimeout = OptionalLong.empty();
        }
        running.snoozed &= change.time().isEmpty();
        // A stage that a later one has brought forward goes back when that one is put off or skipped.
        boolean hasNewAfter = changes.mentions(stage) || running.plan(timer).after(stage) > oldAfter;
        if (change.time().isPresent() || (!timer.stagesFromStart() && (hasNewAfter || change.hours() != null))) {
            running.usedWhenDue = OptionalLong.empty();
        } else if (hasNewAfter || change.hours() != null) {
            step.repeats.pinToStart(running);
        }
        if (change.time().isEmpty() && !change.stages().isEmpty() && step.repeats.isOvertaken(running)) {
            running.goOnTo(requireNonNull(running.nextStage(timer)), timer);
            step.repeats.pinToStart(running);
            hasNewAfter = true;
        }
        long oldDueAt = running.dueAt;
        if (moveDeadline(running, change, hasNewAfter)) {
            if (running.snoozed) {
                keepSnooze(running, oldDueAt);
            }
            running.dueAt = Math.max(running.dueAt, running.clockAt(step.now));
            running.ticket = step.ticket();
        }
    }

    /** Returns whether the change gives the stage a deadline. */
    private boolean moveDeadline(Countdown running, Command.Reschedule change, boolean hasNewAfter) {
        Deadlines deadlines = step.deadlines;
        StagePlan plan = running.plan(step.timer);
        String stage = step.timer.stageOrFirst(running.stage);
        String next = plan.next(stage);
        long from = running.clockAt(step.now);
        boolean fromStart = step.timer.stagesFromStart() && step.timer.declares(stage);
        boolean keepsSpan = change.hours() != null && change.time().isEmpty() && !hasNewAfter && !fromStart;
        OptionalLong time = keepsSpan ? OptionalLong.of(deadlines.spanLeft(running)) : change.time();
        takeHours(running, change);
        if (change.absolute()) {
            deadlines.setAt(running, time.orElseThrow());
        } else if (time.isPresent()) {
            deadlines.set(running, from, time.getAsLong(), running.lifetimeEnd);
        } else if (hasNewAfter && !fromStart) {
            deadlines.set(running, from, plan.after(stage), running.lifetimeEnd);
        } else if (fromStart && (hasNewAfter || change.hours() != null)) {
            deadlines.setFromStart(
                    running, plan.after(stage) + Repeats.sinceFirst(running, step.timer), 0, running.lifetimeEnd);
        } else if (fromStart
                && !change.stages().isEmpty()
                && next != null
                && deadlines.ofStage(running, plan.after(next)) < running.dueAt) {
            // The next stage has been brought forward past this one, which must not hold it up.
            deadlines.setFromStart(running, plan.after(next), 0, running.lifetimeEnd);
        } else {
            return false;
        }
        return true;
    }

    /** A snoozed stage is never brought forward. If it would then hold up the next one, it ends, as it was handled. */
    private void keepSnooze(Countdown snoozed, long until) {
        if (snoozed.dueAt < until) {
            snoozed.dueAt = until;
            snoozed.forgetSpan();
        }
        String next = step.timer.stagesFromStart() ? snoozed.nextStage(step.timer) : null;
        long after = next == null ? 0 : snoozed.plan(step.timer).after(next);
        if (next != null && step.deadlines.isStageDueBy(snoozed, after, snoozed.dueAt)) {
            snoozed.goOnTo(next, step.timer);
            step.repeats.pinToStart(snoozed);
            step.deadlines.setFromStart(snoozed, after, 0, OptionalLong.empty());
        }
    }

    private static void takeHours(Countdown running, Command.Reschedule change) {
        running.hours = change.hours() != null ? change.hours() : running.hours;
    }
}
