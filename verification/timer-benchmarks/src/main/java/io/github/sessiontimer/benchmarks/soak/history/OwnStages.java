package io.github.sessiontimer.benchmarks.soak.history;

import java.time.Duration;
import java.util.List;

/** What a start changes about a timer that has two stages. */
public enum OwnStages {
    NONE,
    SKIP_FIRST,
    SKIP_SECOND,
    /** The second stage comes {@link #LATER_SECOND_AFTER} after the first. */
    LATER_SECOND,
    /** The handler of the first stage stops the timer, so that delivery is owed and no stage follows it. */
    STOPPED_BY_HANDLER,
    /** Of an {@link Sla}: the call's timeout is used up already. */
    USED,
    /** Of an {@link Sla}: it was started half of the call's timeout before the call, with the other half used up. */
    BACKDATED;

    /** Those that a start's options ask for. */
    public static final List<OwnStages> OF_A_START = List.of(SKIP_FIRST, SKIP_SECOND, LATER_SECOND);

    public static final Duration LATER_SECOND_AFTER = Duration.ofMillis(700);
}
