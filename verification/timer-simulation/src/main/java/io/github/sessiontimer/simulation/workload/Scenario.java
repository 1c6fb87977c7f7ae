package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.Setup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a seed stands for. Each leaves out some faults and features, as one that is always there would hide others.
 *
 * @param span for how long calls and faults go on
 * @param conversationGap the mean time between two new conversations
 * @param burstSize the most timers that one tenant starts at once
 * @param mischief the share of a conversation's handlers that do more than return
 */
public record Scenario(
        Setup setup,
        List<Faults.Kind> faults,
        long span,
        long faultGap,
        long conversationGap,
        int burstSize,
        double mischief) {

    public static Scenario draw(Dice dice) {
        boolean faultless = dice.chance(0.15);
        boolean hasOutbox = dice.chance(0.08);
        List<Faults.Kind> faults = Stream.of(Faults.Kind.values())
                .filter(kind -> !faultless && dice.chance(kind.share(hasOutbox)))
                .toList();
        int shards = dice.oneOf(1, 1, 2, 3);
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put("session-timer.workers", dice.oneOf(1, 4, 8, 8, 16, 32));
        properties.put("session-timer.batch-size", dice.oneOf(20, 100, 500));
        properties.put("session-timer.lease", dice.oneOf(3, 4, 6) + "s");
        properties.put("session-timer.poll-interval", dice.oneOf(250, 1000) + "ms");
        properties.put("session-timer.command-timeout", "1h");
        properties.put("session-timer.outbox.enabled", hasOutbox);
        List<TimerRules> timers = new TimerDraw(dice, shards, properties).timers();
        Setup setup = new Setup(
                timers,
                listeners(dice, timers),
                shards,
                dice.oneOf(200, 1000, 4000),
                faults.contains(Faults.Kind.OLDER_DATA),
                hasOutbox,
                properties);
        return new Scenario(
                setup,
                faults,
                40 * SECOND,
                dice.oneOf(300, 1000, 5000) * MILLI,
                (hasOutbox ? 80 : dice.oneOf(10, 20, 50)) * MILLI,
                hasOutbox ? 100 : dice.oneOf(300, 2000, 5000),
                dice.oneOf(10, 30, 60) / 100.0);
    }

    /** The first instance hears everything. The others may lack a timer or a stage, as in a deploy. */
    private static List<List<Set<Integer>>> listeners(Dice dice, List<TimerRules> timers) {
        List<List<Set<Integer>>> places = new ArrayList<>();
        for (int count = dice.oneOf(2, 2, 3, 4); places.size() < count; ) {
            List<Set<Integer>> heard = new ArrayList<>();
            for (TimerRules timer : timers) {
                Set<Integer> stages = new TreeSet<>(
                        IntStream.range(0, timer.stages().size()).boxed().toList());
                if (!places.isEmpty() && !timer.ordered() && dice.chance(0.1)) {
                    stages.remove(dice.below(stages.size()));
                }
                heard.add(stages);
            }
            places.add(heard);
        }
        return places;
    }
}
