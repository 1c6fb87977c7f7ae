package io.github.sessiontimer.benchmarks.harness;

import static io.github.sessiontimer.benchmarks.harness.BenchScenario.BACKLOG;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.DESK_LOOPBACK;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.DESK_NETWORK;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.LATENESS;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.LOOPBACK_1;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.LOOPBACK_64;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.MEMORY;

import java.util.EnumSet;
import java.util.Locale;

/** The systems that are measured. */
public enum Contender {
    STARTER("Session Timer"),
    RECIPE("Recipe"),
    /** The recipe with a desk's three commands in one script. */
    SCRIPT("One script"),
    /** The latest release of Session Timer, from its own jar. */
    RELEASE("Last release"),
    EXPIRING_KEYS("Expiring keys"),
    REDISSON("Redisson"),
    RQUEUE("Rqueue"),
    BULLMQ("BullMQ"),
    DB_SCHEDULER("db-scheduler"),
    RESTATE("Restate"),
    TEMPORAL("Temporal");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** Whether it takes part once it is named on the command line. */
    boolean canRun(BenchScenario scenario) {
        if (scenario.isServer()) {
            return this == STARTER || this == RESTATE || this == TEMPORAL;
        }
        if (scenario.isFairness()) {
            return this == STARTER || (scenario == BenchScenario.BESIDE_BACKLOG && (this == RECIPE || this == BULLMQ));
        }
        if (scenario.hasTenants()) {
            return isSessionTimer();
        }
        return switch (this) {
            case STARTER -> true;
            case RESTATE, TEMPORAL -> false;
            case RELEASE -> !scenario.isStudy() && scenario != BenchScenario.BACKDATED && !scenario.isOutbox();
            case DB_SCHEDULER -> scenario.isOutbox() && scenario != BenchScenario.OUTBOX_RELAY;
            case RECIPE -> scenario.compareTo(BACKLOG) <= 0;
            case SCRIPT ->
                EnumSet.of(DESK_NETWORK, BenchScenario.DESK_TLS, DESK_LOOPBACK).contains(scenario);
            case EXPIRING_KEYS ->
                EnumSet.of(MEMORY, LOOPBACK_64, LATENESS, BACKLOG).contains(scenario);
            // Each cancel scans the whole queue inside Redis, so more threads would only stand in line.
            case REDISSON -> EnumSet.of(MEMORY, LOOPBACK_1, LATENESS, BACKLOG).contains(scenario);
            case RQUEUE, BULLMQ ->
                EnumSet.of(DESK_NETWORK, MEMORY, LOOPBACK_64, LATENESS, BACKLOG).contains(scenario);
        };
    }

    /** Whether it takes part when no systems are named. */
    public boolean runsByDefault(BenchScenario scenario) {
        return this != RELEASE && canRun(scenario);
    }

    /**
     * Whether it takes turns with the others of its kind, round by round. The rest run alone afterwards, as they keep
     * Redis or a core busy while they wait. They may also fall behind: for them, timers that are still out at the time
     * limit are a result and not a failure.
     */
    public boolean alternates() {
        return compareTo(RELEASE) <= 0;
    }

    boolean isSessionTimer() {
        return this == STARTER || this == RELEASE;
    }

    /** Its name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
