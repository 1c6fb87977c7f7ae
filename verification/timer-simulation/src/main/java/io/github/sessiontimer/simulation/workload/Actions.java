package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.NONE;

import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Action.Kind;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.world.Almanac;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.World;
import java.util.List;

/** Draws the steps of calls, with any of their options. */
final class Actions {

    static final List<String> GROUPS = List.of("a", "b", "c", "d", "e");

    private final World world;
    private final Dice dice;
    private long payloads;

    Actions(World world) {
        this.world = world;
        this.dice = world.dice;
    }

    Action any(TimerRules timer, String session) {
        int draw = dice.below(100);
        if (draw < 32) {
            return start(timer, session);
        } else if (draw < 48) {
            return reschedule(timer, session);
        }
        Kind kind = draw < 58
                ? Kind.STOP
                : draw < 68
                        ? Kind.PAUSE
                        : draw < 82
                                ? Kind.RESUME
                                : draw < 86
                                        ? Kind.FIRE_NOW
                                        : draw < 94
                                                ? Kind.STATUS
                                                : draw < 98
                                                        ? Kind.REPLAY
                                                        : draw < 99
                                                                ? Kind.DISCARD
                                                                : Application.isInOutbox(session)
                                                                        ? Kind.STOP
                                                                        : Kind.ERASE;
        return new Action(kind, kind == Kind.ERASE ? null : timer);
    }

    /** Draws one of the steps that can have a number. */
    Action message(TimerRules timer, String session) {
        int draw = dice.below(100);
        return draw < 50
                ? start(timer, session)
                : new Action(draw < 75 ? Kind.STOP : draw < 87 ? Kind.PAUSE : Kind.RESUME, timer);
    }

    Action plainStart(TimerRules timer) {
        Action start = new Action(Kind.START, timer);
        start.jitter = timer.jitter() == 0 ? 0 : dice.between(0, timer.jitter());
        return start;
    }

    Action start(TimerRules timer, String session) {
        Action start = plainStart(timer);
        if (dice.chance(0.25)) {
            return start;
        }
        start.restart = dice.chance(0.3);
        label(start, 0.7);
        int stages = timer.stages().size();
        int stage = dice.below(stages);
        switch (dice.below(8)) {
            case 0 -> start.timeout = timer.fromStart() && stages > 1 ? risingAfter(timer, 0) : span();
            case 1 -> start.deadline = deadline(session);
            case 2 -> setStage(start, stage, timer.fromStart() ? risingAfter(timer, stage) : span());
            case 3 -> setStage(start, stage, stages > 1 ? Action.SKIP : span());
            case 4 -> start.hours = dice.pick(Almanac.NAMES);
            default -> {}
        }
        if (start.deadline == NONE && dice.chance(0.2)) {
            long now =
                    Math.min(world.shards.get(0).now(), world.shardOf(session).now());
            start.startedAt = dice.chance(0.7) ? now - span() : NONE;
            start.used = dice.chance(0.5) ? span() : 0;
        }
        return start;
    }

    private Action reschedule(TimerRules timer, String session) {
        Action change = new Action(Kind.RESCHEDULE, timer);
        label(change, 0.2);
        int stage = dice.below(timer.stages().size());
        switch (dice.below(7)) {
            case 0 -> change.timeout = span();
            case 1 -> change.deadline = deadline(session);
            case 2, 3 -> setStage(change, stage, span());
            case 4 -> setStage(change, stage, timer.stages().size() > 1 ? Action.SKIP : span());
            case 5 -> change.hours = dice.pick(Almanac.NAMES);
            default -> label(change, 1);
        }
        return change;
    }

    private void label(Action action, double chance) {
        action.payload = dice.chance(chance) ? "p" + ++payloads : null;
        action.group = dice.chance(chance / 2) ? dice.pick(GROUPS) : null;
    }

    private static void setStage(Action action, int stage, long after) {
        action.stage = stage;
        action.after = after;
    }

    /** Counted from the start, a start's stages have to rise. */
    private long risingAfter(TimerRules timer, int stage) {
        List<TimerRules.Stage> stages = timer.stages();
        long least = stage == 0 ? 0 : stages.get(stage - 1).after() + 1;
        return dice.between(
                least, stage + 1 < stages.size() ? stages.get(stage + 1).after() - 1 : least + 2000 * MILLI);
    }

    long span() {
        return dice.chance(0.1) ? 0 : dice.between(0, 2500 * MILLI);
    }

    /** Round times make ties, and some have passed. */
    private long deadline(String session) {
        return (world.shardOf(session).now() / (250 * MILLI) + dice.between(-2, 8)) * 250 * MILLI;
    }
}
