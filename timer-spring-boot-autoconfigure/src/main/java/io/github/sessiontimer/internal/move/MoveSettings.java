package io.github.sessiontimer.internal.move;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * What the move has to know of this instance.
 *
 * @param timers the stored names of those that it declares
 * @param silence for how long no old instance may have been seen before the move begins
 * @param patience for how long it waits for old instances to end
 */
public record MoveSettings(
        String namespace,
        List<String> timers,
        int shards,
        OptionalInt previousShards,
        Duration commandTimeout,
        Duration silence,
        Duration patience) {

    public static MoveSettings of(Settings settings, int shards) {
        return new MoveSettings(
                settings.namespace(),
                settings.timers().stream().map(TimerDefinition::storedAs).toList(),
                shards,
                settings.previousShards(),
                settings.commandTimeout(),
                settings.pollInterval().plusSeconds(2),
                Duration.ofSeconds(15));
    }
}
