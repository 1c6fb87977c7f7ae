package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.NONE;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.engine.host.Continuation;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Attempt;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.Report;
import io.github.sessiontimer.simulation.check.Times;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.Instance;
import io.github.sessiontimer.simulation.world.Journal;
import io.github.sessiontimer.simulation.world.World;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One instance's listeners. They return, take their time, throw, snooze, hang, and call the timers. */
@SuppressWarnings("StaticAssignmentOfThrowable") // See FAILURE.
public final class Handlers implements TimeoutHandler {

    /** Shared, as a stack trace would cost more than the rest of a delivery. */
    private static final RuntimeException FAILURE = new IllegalStateException("A simulated failure");

    private static final RuntimeException PERMANENT = new PermanentFailureException("A simulated failure for good");
    private static final RetryAfterException LATER = new RetryAfterException(Duration.ofMillis(300));

    private final World world;
    private final Scenario scenario;
    private final Faults faults;
    private final Instance instance;
    private final Dice dice;
    private final Actions actions;
    private final Calls calls;

    public Handlers(World world, Scenario scenario, Faults faults, Instance instance) {
        this.world = world;
        this.scenario = scenario;
        this.faults = faults;
        this.instance = instance;
        this.dice = world.dice;
        this.actions = new Actions(world);
        this.calls = new Calls(world);
    }

    @Override
    public Continuation handle(Timeout timeout) {
        Attempt attempt = instance.attemptOf(timeout.claim().lease());
        world.journal.count(Journal.Count.HANDLERS);
        world.journal.digest(attempt.session.hashCode());
        check(attempt, "begins", () -> world.handlerChecks.begins(attempt, timeout.isLastAttempt(), world.now()));
        if (faults.killsInstance(attempt.session, instance)) {
            return new Continuation(new CompletableFuture<>(), () -> null);
        }
        double mischief = Application.isOfBurst(attempt.session) ? 0.002 : scenario.mischief();
        if (world.now() > scenario.span() || !dice.chance(mischief)) {
            return end(attempt, Report.of(Report.Kind.HANDLED), null);
        }
        long takes = dice.chance(0.3)
                ? 0
                : dice.chance(0.98)
                        ? dice.between(0, 150 * MILLI)
                        : dice.between(0, 2 * attempt.timer.handlerTimeout());
        meddle(timeout, attempt, takes);
        if (takes == 0) {
            return endAnyhow(timeout, attempt);
        }
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        instance.jvm.after(takes, () -> done.complete(true));
        return new Continuation(done, () -> Thread.interrupted() ? giveUp(attempt) : endAnyhow(timeout, attempt));
    }

    /** Has the handler, or someone else, call the session's timer while the delivery lasts. */
    private void meddle(Timeout timeout, Attempt attempt, long takes) {
        String session = attempt.session;
        switch (dice.below(10)) {
            case 0 ->
                calls.make(
                        instance,
                        session,
                        new Call(List.of(new Action(Action.Kind.STOP, attempt.timer)), NONE, attempt));
            case 1 ->
                calls.make(instance, session, new Call(List.of(actions.any(attempt.timer, session)), NONE, attempt));
            case 2, 3, 4 ->
                world.scheduler.after(
                        dice.between(0, takes),
                        () -> calls.make(session, Call.of(actions.any(attempt.timer, session))));
            case 5 -> timeout.isCurrentAsync().isDone();
            default -> {}
        }
    }

    private Continuation endAnyhow(Timeout timeout, Attempt attempt) {
        int draw = dice.below(20);
        if (draw < 6) {
            return end(attempt, Report.of(Report.Kind.FAILED), FAILURE);
        } else if (draw < 7) {
            return end(attempt, Report.of(Report.Kind.FAILED_FOR_GOOD), PERMANENT);
        } else if (draw < 8) {
            return end(attempt, Report.of(Report.Kind.FAILED, Micros.of(LATER.delay())), LATER);
        }
        long delay = actions.span();
        boolean snoozes = draw < 11 && timeout.snooze(Times.duration(delay));
        return end(attempt, snoozes ? Report.of(Report.Kind.SNOOZED, delay) : Report.of(Report.Kind.HANDLED), null);
    }

    private Continuation end(Attempt attempt, Report outcome, RuntimeException thrown) {
        check(attempt, outcome, () -> world.handlerChecks.ends(attempt, outcome, world.now()));
        if (thrown != null) {
            throw thrown;
        }
        return null;
    }

    /** Even a normal return does not make it handled. */
    private Continuation giveUp(Attempt attempt) {
        check(attempt, "is interrupted", () -> world.handlerChecks.isInterrupted(attempt, world.now()));
        if (dice.chance(0.5)) {
            throw FAILURE;
        }
        return null;
    }

    private void check(Attempt attempt, Object what, Runnable check) {
        if (world.journal.about(attempt.session)) {
            world.journal.tell(instance + ": the handler of " + attempt.timer.name() + " " + what);
        }
        try {
            check.run();
        } catch (RuntimeException e) {
            world.journal.fail(e);
        }
    }
}
