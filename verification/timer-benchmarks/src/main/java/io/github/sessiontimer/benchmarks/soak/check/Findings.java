package io.github.sessiontimer.benchmarks.soak.check;

import java.util.ArrayList;
import java.util.List;

/** What was found in one timer of one session. */
final class Findings {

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

    long violations() {
        return all.stream().filter(Finding::isViolation).count();
    }
}
