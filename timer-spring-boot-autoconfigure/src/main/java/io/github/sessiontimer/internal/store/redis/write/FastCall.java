package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Stopped;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.PackedList;
import java.nio.ByteBuffer;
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

    /** The letter of a stop that is followed by the record which it has ended, behind its length. */
    private static final byte MEASURED = 'M';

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

    /** Reads the script's letters as a result for each command. {@code now} is the script's time. */
    List<Object> results(Change change, byte[] answer, long now) {
        byte[] letters = new byte[letterPlaces.length];
        byte[][] records = new byte[letters.length][];
        ByteBuffer in = ByteBuffer.wrap(answer);
        for (int i = 0; i < letters.length; i++) {
            letters[i] = in.get();
            if (letters[i] == MEASURED) {
                records[i] = new byte[in.getInt()];
                in.get(records[i]);
            }
        }
        List<Object> results = new ArrayList<>(letters.length);
        for (Command<?> command : change.commands()) {
            int place = letterPlaces[results.size()];
            if (command instanceof Command.MeasuredStop) {
                Entry before = letters[place] == MEASURED
                        ? StoredEntry.read(records[place], new byte[0], now).entry()
                        : new Entry();
                results.add(Stopped.of(stopResult(letters[place]), command.timer(), before, now));
            } else {
                results.add(
                        command instanceof Command.Start ? startResult(letters[place]) : stopResult(letters[place]));
            }
        }
        return results;
    }

    private static StartResult startResult(byte letter) {
        return letter == 'S'
                ? StartResult.STARTED
                : letter == 'R' ? StartResult.RESTARTED : StartResult.ALREADY_RUNNING;
    }

    private static StopResult stopResult(byte letter) {
        return letter == 'N' ? StopResult.NOT_FOUND : StopResult.STOPPED;
    }
}
