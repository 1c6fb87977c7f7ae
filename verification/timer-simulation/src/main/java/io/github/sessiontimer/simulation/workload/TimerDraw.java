package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;

import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.world.Almanac;
import io.github.sessiontimer.simulation.world.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Draws timers with any mix of features, and writes them into the library's properties. */
record TimerDraw(Dice dice, int shards, Map<String, Object> properties) {

    List<TimerRules> timers() {
        List<TimerRules> timers = new ArrayList<>();
        for (int count = dice.oneOf(3, 4, 5); timers.size() < count; ) {
            TimerRules timer = draw(timers.size());
            write(timer);
            timers.add(timer);
        }
        return timers;
    }

    /** The first timer is a plain one. */
    private TimerRules draw(int index) {
        double often = index == 0 ? 0 : 0.4;
        double seldom = often / 2.5;
        boolean fromStart = dice.chance(often);
        List<TimerRules.Stage> stages = new ArrayList<>();
        int count = index == 0 ? 1 : dice.oneOf(1, 2, 3);
        for (long after = 0; stages.size() < count; ) {
            after = (fromStart ? after : 0) + millis(200, 1500);
            long every = dice.chance(seldom) ? millis(150, 900) : 0;
            boolean needsEnd = !fromStart && stages.size() + 1 < count;
            int times = every > 0 && (needsEnd || dice.chance(0.6)) ? dice.oneOf(2, 3, 5) : 0;
            stages.add(new TimerRules.Stage(count == 1 ? "timeout" : "s" + (stages.size() + 1), after, every, times));
        }
        long backoff = millis(20, 400);
        return new TimerRules(
                index,
                index == 0 ? "default" : "t" + index,
                stages,
                fromStart,
                dice.chance(often) ? dice.pick(Almanac.NAMES) : null,
                dice.chance(seldom),
                dice.chance(often / 2) ? millis(1000, 4000) : 0,
                dice.chance(seldom) ? millis(1, 300) : 0,
                millis(500, 5000),
                new TimerRules.Retry(dice.oneOf(1, 2, 3, 5), backoff, 3 * backoff, dice.chance(often) ? 0.5 : 0),
                dice.chance(often)
                        ? dice.pick(List.of(TimerRules.Overdue.DROP, TimerRules.Overdue.POSTPONE))
                        : TimerRules.Overdue.FIRE,
                millis(200, 2000),
                dice.chance(seldom) ? dice.oneOf(40, 200, 1000) : 0,
                dice.chance(seldom) ? dice.oneOf(1, 3, 6) : 0,
                dice.chance(seldom) ? dice.oneOf(1, 2) : 0,
                dice.chance(seldom) ? dice.oneOf(-1, 1) : 0,
                shards == 1 && dice.chance(seldom),
                millis(1000, 6000),
                dice.chance(seldom) ? millis(1, 1000) : 0);
    }

    private long millis(long least, long most) {
        return dice.between(least, most) * MILLI;
    }

    private void write(TimerRules timer) {
        String prefix = "session-timer.timers." + timer.name() + ".";
        BiConsumer<String, Object> set =
                (key, value) -> properties.put(prefix + key, value instanceof Long span ? span / MILLI + "ms" : value);
        BiConsumer<String, Number> setUnlessZero = (key, value) -> {
            if (value.longValue() != 0) {
                set.accept(key, value);
            }
        };
        if (timer.stages().size() == 1) {
            set.accept("timeout", timer.stages().get(0).after());
        } else {
            for (int i = 0; i < timer.stages().size(); i++) {
                set.accept("stages[" + i + "].name", timer.stageName(i));
                set.accept("stages[" + i + "].after", timer.stages().get(i).after());
            }
        }
        for (int i = 0; i < timer.stages().size(); i++) {
            String stage = timer.stages().size() == 1 ? "" : "stages[" + i + "].";
            setUnlessZero.accept(stage + "every", timer.stages().get(i).every());
            setUnlessZero.accept(stage + "times", timer.stages().get(i).times());
        }
        if (timer.hours() != null) {
            set.accept("hours", timer.hours());
        }
        set.accept("stages-from", timer.fromStart() ? "start" : "previous");
        set.accept("on-start", timer.restartOnStart() ? "restart" : "keep");
        setUnlessZero.accept("max-lifetime", timer.maxLifetime());
        setUnlessZero.accept("jitter", timer.jitter());
        set.accept("handler-timeout", timer.handlerTimeout());
        set.accept("retry.max-attempts", timer.retry().maxAttempts());
        set.accept("retry.backoff", timer.retry().backoff());
        set.accept("retry.max-backoff", timer.retry().maxBackoff());
        set.accept("retry.jitter", timer.retry().jitter());
        set.accept("overdue.action", timer.overdue().name());
        set.accept("overdue.after", timer.overdueAfter());
        setUnlessZero.accept("max-rate", timer.maxRate());
        setUnlessZero.accept("concurrency", timer.concurrency());
        setUnlessZero.accept("group-concurrency", timer.groupConcurrency());
        setUnlessZero.accept("priority", timer.priority());
        set.accept("ordered", timer.ordered());
        set.accept("remember", timer.remember());
        setUnlessZero.accept("keep-fired", timer.keepFired());
    }
}
