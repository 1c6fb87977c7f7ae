package io.github.sessiontimer.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;

/** Collects the mistakes in the configuration, so that one start-up reports them all. */
final class Mistakes {

    /** A shared key is checked again for each timer that inherits it, and is reported once. */
    private final Map<String, SetupException> byProblem = new LinkedHashMap<>();

    void add(SetupException mistake) {
        byProblem.putIfAbsent(mistake.problem(), mistake);
    }

    /** Runs a step that may throw a {@link SetupException}, and returns whether it did not. */
    boolean passes(Runnable step) {
        try {
            step.run();
            return true;
        } catch (SetupException mistake) {
            add(mistake);
            return false;
        }
    }

    void throwIfAny() {
        if (byProblem.size() == 1) {
            throw byProblem.values().iterator().next();
        }
        if (!byProblem.isEmpty()) {
            StringBuilder problems =
                    new StringBuilder("The keys under session-timer have " + byProblem.size() + " mistakes:");
            StringBuilder fixes = new StringBuilder();
            int number = 0;
            for (SetupException mistake : byProblem.values()) {
                problems.append("%n%d. %s".formatted(++number, mistake.problem()));
                fixes.append("%n%d. %s".formatted(number, mistake.fix()));
            }
            throw new SetupException(problems + System.lineSeparator(), "Correct each of them:" + fixes);
        }
    }
}
