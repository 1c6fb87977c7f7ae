package io.github.sessiontimer.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a claim does, and each way in which a delivery can end.
 *
 * <p>No delivery holds up what is {@link Following} it. The timer goes on to that instead of burying the delivery, or of
 * retrying or snoozing it past that one's deadline.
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
            if (next.group != null) {
                // If `ordered` has changed since its start, it has to leave its group's queue, or to enter it.
                next.ticket = step.timer.ordered() ? Math.max(1, next.ticket) : 0;
            }
        }
        return died ? Optional.ofNullable(head) : Optional.empty();
    }

    /** It is the handler's failure only if the handler is known to have begun. Returns whether it is the last. */
    private boolean loseLease(Countdown head) {
        boolean begun = requireNonNull(head.lease).begun();
        // With something following, it becomes no dead letter: the next claim gives it up.
        boolean mayDie =
                !(step.timer.stagesFromStart() && head.hasNextStage(step.timer)) && !Repeats.mayRecur(head, step.timer);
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
        Deadlines.ensureOrigin(head, step.timer);
        if (ending instanceof Ending.Missed) {
            return catchUp(head);
        }
        endLease(head);
        if (ending instanceof Ending.Handled handled) {
            endStage(head, handled.jitter(), "handled", "");
            return Settled.HANDLED;
        } else if (ending instanceof Ending.Snoozed snoozed) {
            return snooze(head, snoozed.delay());
        } else if (ending instanceof Ending.Overdue overdue) {
            return lapse(head, overdue.jitter());
        } else if (ending instanceof Ending.Failed failed) {
            return fail(head, failed, Following.after(head, step.repeats));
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

    /** A call may have put the next occurrence off since the claim. This one is then delivered after all. */
    private Settled catchUp(Countdown head) {
        head.lease = null;
        boolean wasTried = head.attempts > 0;
        if (!holdsUp(head, step.repeats.next(head), head.clockAt(step.now))) {
            return Settled.RELEASED;
        }
        step.repeats.goOn(head);
        head.caughtUp = true;
        step.note(wasTried ? "given_up" : "dropped", "a later occurrence was due", head.stage, head);
        return wasTried ? Settled.GIVEN_UP : Settled.RELEASED;
    }

    /** The stage is named from here on, so that a deploy which puts another before it does not change the event. */
    private void endLease(Countdown head) {
        head.lease = null;
        head.attempts++;
        head.stage = head.stage == null && step.timer.staged()
                ? step.timer.firstStage().storedAs()
                : head.stage;
    }

    /** Goes on to the next occurrence or stage, or ends the timer. */
    private void endStage(Countdown head, long jitter, String action, String text) {
        TimerDefinition timer = step.timer;
        String stage = head.stage;
        if (step.repeats.goOn(head)) {
            step.note(action, text, stage, head);
            return;
        }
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
            step.deadlines.setFromStart(head, after, jitter, OptionalLong.empty());
            if (head.dueAt < earliest) {
                // It is due no earlier than the stage before it was. Its occurrences stay where they are.
                step.repeats.pin(head);
                head.dueAt = earliest;
            }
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
        OptionalLong following = Following.after(head, step.repeats);
        long dueAt = head.dueAt;
        head.beginStage(head.stage);
        head.snoozed = true;
        step.deadlines.set(head, head.clockAt(step.now), delay, head.lifetimeEnd);
        if (holdsUp(head, following, head.dueAt)) {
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
        boolean drops = timer.overdue().action() == TimerDefinition.Overdue.Action.DROP;
        if (step.repeats.goOn(head)) {
            step.note(drops ? "dropped" : "postponed", "", head.stage, head);
            return drops ? Settled.DROPPED : Settled.POSTPONED;
        }
        if (drops || head.endsWithStage) {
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

    private Settled fail(Countdown head, Ending.Failed failed, OptionalLong following) {
        TimerDefinition.Retry retry = step.timer.retry();
        long delay = failed.delay(retry, head.failures);
        boolean isLast = failed.permanent() || head.failures + 1 >= retry.maxAttempts();
        String text = HistoryNote.textOf(failed.error());
        if (following.isPresent() && (isLast || holdsUp(head, following, head.clockAt(step.now) + delay))) {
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
        return fail(head, ending.asFailure(), OptionalLong.empty());
    }

    private void bury(Countdown head, String error) {
        step.entry.remove(head);
        head.die(error, step.now);
        step.entry.deadLetters.add(head);
    }

    /** {@code following} is the time used at which that is due. */
    private boolean holdsUp(Countdown head, OptionalLong following, long until) {
        return following.isPresent() && step.deadlines.isStageDueBy(head, following.getAsLong(), until);
    }
}
