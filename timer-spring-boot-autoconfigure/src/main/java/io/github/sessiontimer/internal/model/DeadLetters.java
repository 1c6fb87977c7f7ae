package io.github.sessiontimer.internal.model;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an operator can do with those of a session's dead letters that died by a time, and are in a group if one is given. */
record DeadLetters(Step step, long diedBy, @Nullable String group) {

    /** The newest takes the timer's place, with its later stages, if nothing runs. The others are owed. */
    int replay() {
        Entry entry = step.entry;
        List<Countdown> letters = take();
        for (Countdown letter : letters) {
            letter.retryAfter(0, step.now);
            letter.attempts = 0;
            letter.failures = 0;
            letter.diedAt = 0;
            letter.error = null;
            if (entry.current == null && !letter.endsWithStage && letter.isSame(letters.get(letters.size() - 1))) {
                entry.current = letter;
                entry.restsOn = entry.successor == null ? letter.sequence : entry.restsOn;
            } else {
                letter.endsWithStage = true;
                entry.owed.add(letter);
            }
            entry.fired = null;
            step.note("replayed", "", letter.stage, letter);
        }
        return letters.size();
    }

    int discard() {
        List<Countdown> letters = take();
        letters.forEach(letter -> step.note("discarded", "", letter.stage, letter));
        return letters.size();
    }

    private List<Countdown> take() {
        Predicate<Countdown> isMeant =
                letter -> letter.diedAt <= diedBy && (group == null || group.equals(letter.group));
        List<Countdown> letters =
                step.entry.deadLetters.stream().filter(isMeant).toList();
        step.entry.deadLetters.removeIf(isMeant);
        return letters;
    }
}
