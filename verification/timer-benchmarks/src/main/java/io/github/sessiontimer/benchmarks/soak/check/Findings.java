package io.github.sessiontimer.benchmarks.soak.check;

import java.util.ArrayList;
import java.util.List;

/** What was found in one timer of one session. */
final class Findings {

    private static final long GRAVE = 1000;

    private final List<Finding> all = new ArrayList<>(0);

    void add(Finding finding) {
        all.add(finding);
    }

    void addIf(boolean found, Finding finding) {
        if (found) {
            all.add(finding);
        }
    }

    List<Finding> all() {
        return all;
    }

    /**
     * How badly these findings speak for a reading of the calls in doubt. A slow machine is enough for lateness and for
     * a lost claim, so any number of those weighs less than one other violation.
     */
    long weight() {
        return all.stream()
                .filter(Finding::isViolation)
                .mapToLong(finding -> finding == Finding.LATE || finding == Finding.UNEXPLAINED_ATTEMPT ? 1 : GRAVE)
                .sum();
    }

    /** How many of the violations a slow machine cannot account for. */
    long graveViolations() {
        return weight() / GRAVE;
    }
}
