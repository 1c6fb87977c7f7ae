package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.Ledger;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.check.Violation;
import io.github.sessiontimer.simulation.world.SimulatedShard;
import io.github.sessiontimer.simulation.world.World;
import java.util.List;
import java.util.Set;

/** Ends a run once calls and faults have ceased: every timer has to fire, and then nothing may be left. */
public record WindDown(World world, Operator operator) {

    /** For the last conversations and faults. */
    private static final long AFTERMATH = 12 * SECOND;

    private static final long ROUND = 2 * SECOND;
    private static final int MAX_ROUNDS = 100;

    public void run() {
        world.runFor(AFTERMATH);
        step(this::checkDeadLetters);
        step(() -> world.setup.timers().forEach(operator::resume));
        step(() -> Actions.GROUPS.forEach(operator::resume));
        step(this::checkRows);
        for (int round = 0; round < MAX_ROUNDS && !leftovers().isEmpty(); round++) {
            step(() -> leftovers().forEach(this::release));
            world.runFor(ROUND);
        }
        step(this::checkNoneIsLost);
        world.runFor(world.setup.timers().stream()
                        .mapToLong(TimerRules::remember)
                        .max()
                        .orElseThrow()
                + ROUND);
        step(this::checkNothingIsLeft);
        step(() -> world.instances.forEach(instance -> instance.shutDown(0).isDone()));
        world.runFor(SECOND / 10);
        step(() -> world.instances.forEach(
                instance -> require(instance.jvm.hasEnded(), instance + " still holds something.")));
    }

    private void step(Runnable work) {
        world.scheduler.after(0, work);
        world.runFor(0);
    }

    private List<Ledger.Leftover> leftovers() {
        return world.shards.stream()
                .flatMap(shard -> shard.ledger().leftovers().stream())
                .toList();
    }

    private void release(Ledger.Leftover left) {
        Action.Kind kind = left.endless()
                ? Action.Kind.STOP
                : left.paused() ? Action.Kind.RESUME : left.dead() ? Action.Kind.REPLAY : null;
        if (kind != null) {
            new Calls(world).make(left.session(), Call.of(new Action(kind, left.timer())));
        }
    }

    private void checkRows() {
        if (world.database != null) {
            world.database.committed().forEach((session, rows) -> {
                world.journal.about(session);
                require(
                        world.shardOf(session).ledger().rowsOf(session) == rows,
                        "A committed row has not been applied.");
            });
            world.journal.about(null);
            require(world.anyInstance().outbox.rowsLeft() == 0, "Rows are left in the outbox.");
        }
    }

    private void checkDeadLetters() {
        for (SimulatedShard shard : world.shards) {
            for (TimerRules timer : world.setup.timers()) {
                long stored = shard.store()
                        .counts(world.settings.timer(timer.name()), 0)
                        .join()
                        .dead();
                long expected = shard.ledger().deadLetters(timer);
                require(
                        stored == expected,
                        timer.name() + " has " + stored + " dead letters, and should have " + expected + ".");
            }
        }
    }

    private void checkNoneIsLost() {
        for (Ledger.Leftover left : leftovers()) {
            world.journal.about(left.session());
            require(false, "A timeout of " + left.timer().name() + " has never been delivered: " + left.state() + ".");
        }
    }

    private void checkNothingIsLeft() {
        for (SimulatedShard shard : world.shards) {
            for (TimerDefinition timer : world.settings.timers()) {
                TimerCounts counts = shard.store().counts(timer, 0).join();
                require(
                        counts.pending() + counts.firing() + counts.paused() + counts.dead() == 0,
                        timer.name() + " still has " + counts + ".");
                long untilSweep = shard.store()
                        .lookAhead(0, List.of(new WatchedTimer(timer, Set.of())))
                        .join()
                        .get(0);
                require(untilSweep == Poll.NEVER, timer.name() + " still has numbers that should have been swept.");
            }
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Violation(otherwise);
        }
    }
}
