package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that has only ordinary starts and stops.
 *
 * @param steps one for each of the call's timers
 */
record FastCall(List<FastStep> steps) {

    /** Returns null for any other call. */
    static @Nullable FastCall of(Change change, List<TimerDefinition> timers, long roughlyNow) {
        List<FastStep> steps = new ArrayList<>(timers.size());
        for (Command<?> command : change.commands()) {
            int place = Call.placeOf(command.timer(), timers);
            if (place == steps.size()) {
                steps.add(new FastStep(command.sequence()));
            }
            if (!steps.get(place).add(command, change.caller(), roughlyNow)) {
                return null;
            }
        }
        return new FastCall(steps);
    }

    /** Reads the script's letters, which come timer by timer, as a result for each command. */
    List<Object> results(Change change, List<TimerDefinition> timers, byte[] letters) {
        int[] next = new int[steps.size()];
        for (int i = 1; i < next.length; i++) {
            next[i] = next[i - 1] + steps.get(i - 1).letters();
        }
        List<Object> results = new ArrayList<>(letters.length);
        for (Command<?> command : change.commands()) {
            byte letter = letters[next[Call.placeOf(command.timer(), timers)]++];
            results.add(command instanceof Command.Start ? startResult(letter) : stopResult(letter));
        }
        return results;
    }

    private static StartResult startResult(byte letter) {
        return letter == 'S'
                ? StartResult.STARTED
                : letter == 'R' ? StartResult.RESTARTED : StartResult.ALREADY_RUNNING;
    }

    private static StopResult stopResult(byte letter) {
        return letter == 'S' ? StopResult.STOPPED : StopResult.NOT_FOUND;
    }
}
