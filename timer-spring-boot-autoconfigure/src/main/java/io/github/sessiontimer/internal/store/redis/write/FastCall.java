package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.redis.script.PackedList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that has only ordinary starts and stops.
 *
 * @param steps one for each of the call's timers
 * @param letterPlaces for each command, where its result is among the script's letters, which come timer by timer
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FastCall(List<PackedList> steps, int[] letterPlaces) {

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
        List<PackedList> packed = new ArrayList<>(steps.size());
        int[] next = new int[steps.size() + 1];
        for (int i = 0; i < steps.size(); i++) {
            packed.add(steps.get(i).pack());
            next[i + 1] = next[i] + steps.get(i).letters();
        }
        int[] letterPlaces = new int[change.commands().size()];
        Arrays.setAll(
                letterPlaces, i -> next[Call.placeOf(change.commands().get(i).timer(), timers)]++);
        return new FastCall(packed, letterPlaces);
    }

    /** Reads the script's letters as a result for each command. */
    List<Object> results(Change change, byte[] letters) {
        List<Object> results = new ArrayList<>(letters.length);
        for (Command<?> command : change.commands()) {
            byte letter = letters[letterPlaces[results.size()]];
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
