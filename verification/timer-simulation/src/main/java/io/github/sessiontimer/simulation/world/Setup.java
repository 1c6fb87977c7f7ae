package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.MILLI;

import io.github.sessiontimer.simulation.check.TimerRules;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How the service is deployed.
 *
 * @param timers ordered by name
 * @param listeners for each place of an instance and each timer, the stages that it hears
 * @param latency the longest time that a message takes while nothing fails
 * @param keepsLog whether shards note their steps, so that they can go back to older data
 * @param properties all of it as the library reads it
 */
public record Setup(
        List<TimerRules> timers,
        List<List<Set<Integer>>> listeners,
        int shards,
        long latency,
        boolean keepsLog,
        boolean hasOutbox,
        Map<String, Object> properties) {

    /** The library's own limit is in real time, which must play no part. The simulated connections have this one. */
    static final long COMMAND_TIMEOUT = 400 * MILLI;

    boolean isHeardAlike(TimerRules timer) {
        return listeners.stream()
                .map(place -> place.get(timer.index()))
                .allMatch(stages ->
                        stages.isEmpty() || stages.size() == timer.stages().size());
    }
}
