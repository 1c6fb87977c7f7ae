package io.github.sessiontimer.benchmarks.soak.history;

import java.time.Duration;

/** What a start changes about a timer that has two stages. */
public enum OwnStages {
    NONE,
    SKIP_FIRST,
    SKIP_SECOND,
    /** The second stage comes {@link #LATER_SECOND_AFTER} after the first. */
    LATER_SECOND;

    public static final Duration LATER_SECOND_AFTER = Duration.ofMillis(700);
}
