package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.check.Violation;
import io.github.sessiontimer.simulation.world.Almanac;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.Instance;
import io.github.sessiontimer.simulation.world.SimulatedShard;
import io.github.sessiontimer.simulation.world.World;
import java.util.function.Consumer;

/** Edits calendars, suspends timers, stops groups and deals with dead letters, while the application runs. */
public final class Operator {

    private final World world;
    private final Scenario scenario;
    private final Dice dice;

    public Operator(World world, Scenario scenario) {
        this.world = world;
        this.scenario = scenario;
        this.dice = world.dice;
    }

    public void begin() {
        world.scheduler.after(dice.between(0, 4 * SECOND), () -> {
            if (world.now() < scenario.span()) {
                act(dice.pick(world.setup.timers()));
                begin();
            }
        });
    }

    private void act(TimerRules timer) {
        switch (dice.below(10)) {
            case 0, 1, 2 -> editCalendar(dice.pick(Almanac.NAMES));
            case 3 -> {
                use("suspends " + timer.name(), null, admin -> admin.suspendDelivery(timer.name()));
                world.scheduler.after(dice.between(0, 3 * SECOND), () -> resume(timer));
            }
            case 4 -> stopGroup(dice.pick(Actions.GROUPS));
            case 5, 6 -> {
                String group = dice.pick(Actions.GROUPS);
                use("suspends the group " + group, null, admin -> admin.suspendGroup(group));
                world.scheduler.after(dice.between(0, 3 * SECOND), () -> resume(group));
            }
            default -> takeDeadLetters(timer, dice.chance(0.7));
        }
    }

    private void takeDeadLetters(TimerRules timer, boolean replays) {
        Action action = new Action(replays ? Action.Kind.REPLAY : Action.Kind.DISCARD, timer);
        action.upToNow = true;
        action.group = dice.chance(0.3) ? dice.pick(Actions.GROUPS) : null;
        use("calls " + action + " for all", action, admin -> {
            if (action.group == null) {
                var unused = replays ? admin.replayAll(timer.name()) : admin.discardAll(timer.name());
            } else {
                var unused = replays
                        ? admin.replayAll(timer.name(), action.group)
                        : admin.discardAll(timer.name(), action.group);
            }
        });
    }

    void resume(String group) {
        use("resumes the group " + group, null, admin -> admin.resumeGroup(group));
    }

    void resume(TimerRules timer) {
        use("resumes " + timer.name(), null, admin -> admin.resumeDelivery(timer.name()));
    }

    private void editCalendar(String name) {
        world.journal.tell("the calendar " + name + " is edited");
        world.almanac.edit(name);
        for (Instance instance : world.instances) {
            instance.jvm.after(
                    dice.between(0, SECOND), () -> instance.calendars.replace(name, world.almanac.latest(name)));
        }
    }

    private void stopGroup(String group) {
        Action stop = new Action(Action.Kind.STOP_GROUP, null);
        stop.group = group;
        use("stops the group " + group, stop, admin -> {
            admin.stopGroup(group);
            for (SimulatedShard shard : world.shards) {
                shard.ledger().memberOf(group).ifPresent(session -> {
                    world.journal.about(session);
                    throw new Violation("stopGroup has left a timer of its group.");
                });
            }
        });
    }

    private void use(String what, Action meaning, Consumer<SessionTimerAdmin> work) {
        Instance instance = world.anyInstance();
        if (instance == null) {
            return;
        }
        world.journal.tell("an operator " + what);
        try {
            instance.meaning(
                    meaning == null ? null : Call.of(meaning),
                    () -> instance.runWaiting(() -> work.accept(instance.admin)));
        } catch (SessionTimerException e) {
            new Calls(world).failUnlessExpected(e);
        }
    }
}
