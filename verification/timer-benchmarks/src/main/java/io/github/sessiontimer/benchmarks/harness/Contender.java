package io.github.sessiontimer.benchmarks.harness;

import java.util.Locale;

/** The systems. The first three run next to each other in every round, as the targets are ratios between them. */
public enum Contender {
    CEILING("Raw pipeline"),
    STARTER("Session Timer"),
    RECIPE_100MS("Recipe, 100 ms"),
    RECIPE_10S("Recipe, 10 s"),
    EXPIRING_KEYS("Expiring keys"),
    REDISSON("Redisson"),
    RQUEUE("Rqueue"),
    BULLMQ("BullMQ");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public boolean runs(Scenario scenario) {
        boolean shared = scenario.isCompared() && scenario != Scenario.ASYNC;
        return switch (this) {
            case STARTER -> true;
            case CEILING -> scenario == Scenario.ASYNC;
            case RECIPE_100MS, EXPIRING_KEYS, RQUEUE, BULLMQ -> shared;
            // Its starts, stops and data are those of the other recipe.
            case RECIPE_10S -> scenario == Scenario.LATENESS || scenario == Scenario.BURST;
            // Each cancel scans the whole queue inside Redis, so more threads would only stand in line.
            case REDISSON -> shared && scenario != Scenario.THREADS_64 && scenario != Scenario.THREADS_200;
        };
    }

    public boolean isInEveryRound() {
        return compareTo(RECIPE_100MS) <= 0;
    }

    public boolean isLibrary() {
        return compareTo(REDISSON) >= 0;
    }

    /** Whether timers that are still out at the time limit are a result. For the others they fail the run. */
    boolean mayFallBehind() {
        return this == EXPIRING_KEYS || isLibrary();
    }

    /** Its name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
