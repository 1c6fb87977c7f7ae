package io.github.sessiontimer.internal.model;

import java.util.List;

/** What an operator can do with a session's dead letters. */
record DeadLetters(Step step) {

    /** The newest takes the timer's place, with its later stages, if nothing runs. The others are owed. */
    int replay(long diedBy) {
        Entry entry = step.entry;
        List<Countdown> letters = take(diedBy);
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

    int discard(long diedBy) {
        List<Countdown> letters = take(diedBy);
        letters.forEach(letter -> step.note("discarded", "", letter.stage, letter));
        return letters.size();
    }

    private List<Countdown> take(long diedBy) {
        List<Countdown> letters = step.entry.deadLetters.stream()
                .filter(letter -> letter.diedAt <= diedBy)
                .toList();
        step.entry.deadLetters.removeIf(letter -> letter.diedAt <= diedBy);
        return letters;
    }
}
