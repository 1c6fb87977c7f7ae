package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.NONE;
import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.World;
import java.util.ArrayList;
import java.util.List;

/** The service's own calls: conversations that use every feature, and bursts of one tenant's timers. */
public final class Application {

    private final World world;
    private final Scenario scenario;
    private final Dice dice;
    private final Actions actions;
    private final Calls calls;
    private long sessions;

    public Application(World world, Scenario scenario) {
        this.world = world;
        this.scenario = scenario;
        this.dice = world.dice;
        this.actions = new Actions(world);
        this.calls = new Calls(world);
    }

    public void begin() {
        repeat(scenario.conversationGap(), this::converse);
        repeat(2 * SECOND, this::burst);
    }

    private void repeat(long meanGap, Runnable work) {
        world.scheduler.after(dice.between(0, 2 * meanGap), () -> {
            if (world.now() < scenario.span()) {
                work.run();
                repeat(meanGap, work);
            }
        });
    }

    static boolean isInOutbox(String session) {
        return session.startsWith("order-");
    }

    static boolean isOfBurst(String session) {
        return session.startsWith("burst-");
    }

    /** Most of its calls are for one timer. With numbers, they arrive in any order, and some twice. */
    private void converse() {
        String session = (world.setup.hasOutbox() && dice.chance(0.7) ? "order-" : "chat-") + ++sessions;
        TimerRules usual = dice.pick(world.setup.timers());
        boolean numbered = dice.chance(0.35);
        long pace = dice.oneOf(300, 1000, 2500) * MILLI;
        long delay = 0;
        for (int i = 0, count = dice.oneOf(2, 5, 12);
                i < count && world.now() + delay <= scenario.span();
                i++, delay += dice.between(0, pace)) {
            long number = numbered && (i == 0 || dice.chance(0.8)) ? i + 1 : NONE;
            boolean opens = i == 0;
            world.scheduler.after(delay, () -> send(session, callOf(session, usual, number, opens)));
        }
        if (usual.mayRepeatForEver()) {
            world.scheduler.after(
                    delay + 3 * SECOND, () -> calls.make(session, Call.of(new Action(Action.Kind.STOP, usual))));
        }
    }

    private Call callOf(String session, TimerRules usual, long number, boolean opens) {
        List<Action> steps = new ArrayList<>(2);
        if (dice.chance(0.15)) {
            steps.add(actions.message(dice.chance(0.7) ? usual : dice.pick(world.setup.timers()), session));
        }
        steps.add(
                opens
                        ? actions.start(usual, session)
                        : number != NONE || !steps.isEmpty()
                                ? actions.message(usual, session)
                                : actions.any(usual, session));
        return new Call(steps, number, null);
    }

    private void send(String session, Call call) {
        if (call.number() == NONE) {
            deliver(session, call);
            return;
        }
        for (int copies = dice.chance(0.1) ? 2 : 1; copies > 0; copies--) {
            world.scheduler.after(dice.chance(0.6) ? 0 : dice.between(0, 3 * SECOND), () -> deliver(session, call));
        }
    }

    private void deliver(String session, Call call) {
        if (isInOutbox(session) && call.actions().stream().allMatch(Action::isStepOfChange) && dice.chance(0.9)) {
            calls.write(session, call);
        } else {
            calls.make(session, call);
        }
    }

    /** Half of its timers are stopped, around their deadlines. */
    private void burst() {
        TimerRules timer = dice.chance(0.8) ? world.setup.timers().get(0) : dice.pick(world.setup.timers());
        boolean slow = timer.ordered() || timer.maxRate() > 0 || timer.jitter() > 0 || timer.mayRepeatForEver();
        int size = 1 + dice.below(slow ? 100 : scenario.burstSize());
        String group = dice.chance(0.5) ? dice.pick(Actions.GROUPS) : null;
        List<String> stopped = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            String session = "burst-" + ++sessions;
            Action start = actions.plainStart(timer);
            start.group = group;
            calls.make(session, Call.of(start));
            if (dice.chance(0.5) || timer.mayRepeatForEver()) {
                stopped.add(session);
            }
        }
        Call stop = Call.of(new Action(Action.Kind.STOP, timer));
        long stopsIn = timer.stages().get(0).after() + (dice.chance(0.5) ? -100 * MILLI : dice.between(0, 10 * MILLI));
        world.scheduler.after(stopsIn, () -> stopped.forEach(session -> calls.make(session, stop)));
    }
}
