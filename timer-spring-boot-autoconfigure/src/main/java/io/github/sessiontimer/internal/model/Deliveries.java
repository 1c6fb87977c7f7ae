package io.github.sessiontimer.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a claim does, and each way in which a delivery can end.
 *
 * <p>Under {@code stages-from: start}, no stage holds up the next. The timer goes on to that one instead of burying the
 * stage, or of retrying or snoozing it past the next one's deadline.
 */
record Deliveries(Step step) {

    boolean claim(Command.Claim claim) {
        Countdown head = step.entry.head();
        if (head == null || head.lease != null || head.isPaused()) {
            return false;
        }
        boolean hasNextStage = step.timer.stageAfter(step.timer.stageOrFirst(head.stage)) != null;
        head.lease = new Lease(claim.token(), step.now + claim.leaseSpan(), hasNextStage, false, claim.provisional());
        return true;
    }

    Optional<Countdown> recover(WatchedTimer watched) {
        Countdown head = step.entry.head();
        boolean died = head != null && head.lease != null && head.lease.endsAt() <= step.now && loseLease(head);
        Countdown next = step.entry.head();
        if (next != null && next.lease == null && !next.isPaused() && next.claimableAt() <= step.now) {
            next.parked |= !watched.listensTo(next.stage);
            // A timer of a group that was started before it was ordered has to leave the group's queue.
            next.ticket = step.timer.ordered() && next.group != null ? Math.max(1, next.ticket) : next.ticket;
        }
        return died ? Optional.ofNullable(head) : Optional.empty();
    }

    /** It is the handler's failure only if the handler is known to have begun. Returns whether it is the last. */
    private boolean loseLease(Countdown head) {
        boolean begun = requireNonNull(head.lease).begun();
        // Counted from the start, only the last stage can become a dead letter. The next claim gives any other up.
        boolean mayDie = !(step.timer.stagesFromStart() && head.hasNextStage(step.timer));
        endLease(head);
        head.failures += begun ? 1 : 0;
        boolean dies = begun && mayDie && head.failures >= step.timer.retry().maxAttempts();
        if (dies) {
            bury(head, "Its instance died or froze while the handler ran, in attempt " + head.attempts + ".");
        } else {
            head.retryAfter(0, step.now);
        }
        step.note(dies ? "dead" : "failed", "its lease ran out", head.stage, head);
        return dies;
    }

    Settled settle(String token, Ending ending) {
        if (!step.entry.isHeldUnder(token)) {
            return Settled.NOT_HELD;
        }
        Countdown head = requireNonNull(step.entry.head());
        if (ending instanceof Ending.Released released) {
            return release(head, released.interrupted());
        }
        endLease(head);
        Deadlines.ensureOrigin(head, step.timer);
        if (ending instanceof Ending.Handled handled) {
            endStage(head, handled.jitter(), "handled", "");
            return Settled.HANDLED;
        } else if (ending instanceof Ending.Snoozed snoozed) {
            return snooze(head, snoozed.delay());
        } else if (ending instanceof Ending.Overdue overdue) {
            return lapse(head, overdue.jitter());
        } else if (ending instanceof Ending.Failed failed) {
            return fail(head, failed, waitingStage(head));
        }
        return failForCalendar(head, (Ending.WithoutCalendar) ending);
    }

    /** After an interrupt the timeout is no longer a first delivery, so {@code overdue} cannot drop it. */
    private Settled release(Countdown head, boolean interrupted) {
        head.lease = null;
        if (interrupted) {
            head.retryAfter(0, step.now);
        }
        return Settled.RELEASED;
    }

    /** The stage is named from here on, so that a deploy which puts another before it does not change the event. */
    private void endLease(Countdown head) {
        head.lease = null;
        head.attempts++;
        head.stage = head.stage == null && step.timer.staged()
                ? step.timer.firstStage().storedAs()
                : head.stage;
    }

    /** Goes on to the next stage, or ends the timer. */
    private void endStage(Countdown head, long jitter, String action, String text) {
        TimerDefinition timer = step.timer;
        String stage = head.stage;
        String next = head.nextStage(timer);
        if (next == null) {
            finish(head);
            step.note(action, text, stage, head.sequence, null);
            return;
        }
        long earliest = head.dueAt;
        long after = head.plan(timer).after(next);
        head.goOnTo(next, timer);
        if (timer.stagesFromStart()) {
            // It may be overdue already, and is then due no earlier than the stage before it was.
            step.deadlines.setFromStart(head, after, jitter, OptionalLong.empty());
            head.dueAt = Math.max(head.dueAt, earliest);
        } else {
            step.deadlines.set(head, head.clockAt(step.now), after + jitter, OptionalLong.empty());
        }
        step.note(action, text, stage, head);
    }

    private void finish(Countdown head) {
        Entry entry = step.entry;
        entry.remove(head);
        if (entry.current == null && !step.timer.keepFired().isZero()) {
            long until = step.now + Micros.of(step.timer.keepFired());
            entry.fired = new Entry.Fired(head.stage, head.dueAt, head.attempts, until);
        }
    }

    /** A delivery that is only owed has no timer left to snooze. */
    private Settled snooze(Countdown head, long delay) {
        if (head.endsWithStage) {
            endStage(head, 0, "handled", "");
            return Settled.HANDLED;
        }
        long dueAt = head.dueAt;
        head.beginStage(head.stage);
        head.snoozed = true;
        step.deadlines.set(head, head.clockAt(step.now), delay, head.lifetimeEnd);
        if (holdsUp(head, waitingStage(head), head.dueAt)) {
            head.dueAt = dueAt;
            endStage(head, 0, "snoozed", "");
        } else {
            step.note("snoozed", "", head.stage, head);
        }
        return Settled.POSTPONED;
    }

    /** An owed delivery is dropped rather than postponed, or it would hold up the timer that has replaced it. */
    private Settled lapse(Countdown head, long jitter) {
        TimerDefinition timer = step.timer;
        if (timer.overdue().action() == TimerDefinition.Overdue.Action.DROP || head.endsWithStage) {
            step.entry.remove(head);
            step.note("dropped", "", head.stage, head.sequence, null);
            return Settled.DROPPED;
        }
        String stage = timer.stageOrFirst(head.stage);
        StagePlan plan = head.plan(timer);
        long timeout = head.ownTimeout.orElse(plan.ownAfter(stage).orElse(plan.declaredAfter(stage)));
        head.beginStage(head.stage);
        step.deadlines.set(head, head.clockAt(step.now), timeout + jitter, OptionalLong.empty());
        step.note("postponed", "", head.stage, head);
        return Settled.POSTPONED;
    }

    private Settled fail(Countdown head, Ending.Failed failed, @Nullable String waitingStage) {
        TimerDefinition.Retry retry = step.timer.retry();
        long delay = failed.delay(retry, head.failures);
        boolean isLast = failed.permanent() || head.failures + 1 >= retry.maxAttempts();
        String text = HistoryNote.textOf(failed.error());
        if (waitingStage != null && (isLast || holdsUp(head, waitingStage, head.clockAt(step.now) + delay))) {
            endStage(head, 0, "given_up", text);
            return Settled.GIVEN_UP;
        }
        head.failures++;
        if (isLast) {
            bury(head, failed.error());
        } else {
            head.retryAfter(delay, step.now);
        }
        step.note(isLast ? "dead" : "failed", text, head.stage, head);
        return isLast ? Settled.DEAD : Settled.RETRIED;
    }

    /** It cannot give the stage up, as the next one's deadline is not known. A handler that has returned runs no more. */
    private Settled failForCalendar(Countdown head, Ending.WithoutCalendar ending) {
        head.handled |= ending.wanted() instanceof Ending.Handled;
        return fail(head, ending.asFailure(), null);
    }

    private void bury(Countdown head, String error) {
        step.entry.remove(head);
        head.die(error, step.now);
        step.entry.deadLetters.add(head);
    }

    /** Returns the next stage if it counts from the start, and so has a deadline already. */
    private @Nullable String waitingStage(Countdown head) {
        return step.timer.stagesFromStart() ? head.nextStage(step.timer) : null;
    }

    private boolean holdsUp(Countdown head, @Nullable String waitingStage, long until) {
        return waitingStage != null
                && step.deadlines.isStageDueBy(head, head.plan(step.timer).after(waitingStage), until);
    }
}
