package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.StopResult;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a stop does, in each of its forms. */
record Stops(Step step) {

    StopResult stop(OptionalLong sequence) {
        Entry entry = step.entry;
        String stage = step.stage();
        if (step.hasSeen(Numbers::highestStop, sequence)) {
            return stale(stage, sequence);
        }
        boolean followsPause =
                entry.numbers.pauses() && Numbers.isAtLeast(sequence, entry.numbers.highestPauseOrResume());
        if (sequence.isPresent()) {
            entry.numbers = entry.numbers.withStop(sequence);
        }
        if (Numbers.isAbove(entry.numbers.highestStart(), sequence)) {
            stopEarlierStarts(sequence);
            if (followsPause) {
                // The pause was meant for what this stop has ended.
                new Pauses(step).letAllRun();
            }
            return stale(stage, sequence);
        }
        // This stop also ends the highest start, which no late stop may bring back.
        entry.successor = null;
        return noted(end(entry.countdowns()), stage, sequence);
    }

    /** A stop that a higher start has overtaken ends what came before it, and lets that start run as it would have. */
    private void stopEarlierStarts(OptionalLong stop) {
        Entry entry = step.entry;
        entry.owed.removeIf(owed -> Numbers.isAtLeast(stop, owed.sequence));
        entry.deadLetters.removeIf(letter -> Numbers.isAtLeast(stop, letter.sequence));
        Countdown current = entry.current;
        Countdown successor = entry.successor;
        if (successor == null) {
            if (Numbers.isAtLeast(stop, entry.restsOn)) {
                entry.current = null;
            }
        } else if (!Numbers.isAbove(entry.restsOn, stop)) {
            if (current != null && current.hasDeadlineOf(successor)) {
                // That deadline must not be delivered twice. Only the lifetime was the earlier start's.
                current.lifetimeEnd = successor.lifetimeEnd;
            } else {
                successor.ticket = step.ticket();
                entry.current = successor;
                entry.fired = null;
            }
            entry.restsOn = successor.sequence;
            entry.successor = null;
        }
    }

    boolean stopInGroup(String group) {
        Entry entry = step.entry;
        if (entry.successor != null && group.equals(entry.successor.group)) {
            entry.successor = null;
        }
        List<Countdown> members = entry.countdowns();
        members.removeIf(
                countdown -> !group.equals(countdown.group) || (isCallersOwn(countdown) && countdown.endsWithStage));
        if (members.isEmpty()) {
            return false;
        }
        end(members);
        step.note("stopped", "with its group", members.get(0).stage, members.get(0).sequence, null);
        return true;
    }

    StopResult makeWay(boolean keepsOwed) {
        Entry entry = step.entry;
        String stage = step.stage();
        List<Countdown> inTheWay = new ArrayList<>(keepsOwed ? List.of() : entry.owed);
        if (entry.current != null && !(keepsOwed && entry.current.isInLastDelivery(step.timer))) {
            inTheWay.add(entry.current);
        }
        entry.successor = null;
        return noted(end(inTheWay), stage, OptionalLong.empty());
    }

    boolean erase() {
        Entry entry = step.entry;
        boolean existed = !entry.isForgotten(step.now);
        entry.countdowns().forEach(entry::remove);
        entry.numbers = Numbers.NONE;
        entry.successor = null;
        entry.fired = null;
        entry.forgetAt = 0;
        return existed;
    }

    /** A handler that stops its own timer ends the later stages. Its delivery is still owed, as it may yet fail. */
    private StopResult end(List<Countdown> countdowns) {
        StopResult result = StopResult.NOT_FOUND;
        for (Countdown countdown : countdowns) {
            if (isCallersOwn(countdown)) {
                step.entry.owe(countdown);
            } else {
                step.entry.remove(countdown);
            }
            step.entry.fired = null;
            result = countdown.lease != null || result == StopResult.FIRING ? StopResult.FIRING : StopResult.STOPPED;
        }
        return result;
    }

    private boolean isCallersOwn(Countdown countdown) {
        return countdown.lease != null && countdown.lease.token().equals(step.caller.heldToken());
    }

    private StopResult stale(@Nullable String stage, OptionalLong sequence) {
        step.note("stale", "a late stop", stage, sequence, step.entry.current);
        return StopResult.STALE;
    }

    private StopResult noted(StopResult result, @Nullable String stage, OptionalLong sequence) {
        if (result != StopResult.NOT_FOUND) {
            step.note("stopped", result == StopResult.FIRING ? "while a handler had it" : "", stage, sequence, null);
        }
        return result;
    }
}
