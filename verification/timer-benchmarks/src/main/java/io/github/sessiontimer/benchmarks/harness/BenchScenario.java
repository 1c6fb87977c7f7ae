package io.github.sessiontimer.benchmarks.harness;

import static io.github.sessiontimer.benchmarks.harness.Route.LOOPBACK;
import static io.github.sessiontimer.benchmarks.harness.Route.NETWORK;
import static io.github.sessiontimer.benchmarks.harness.Route.NETWORK_WITH_TLS;
import static io.github.sessiontimer.benchmarks.harness.Setup.Workload.DESK;
import static io.github.sessiontimer.benchmarks.harness.Setup.Workload.NUMBERED;
import static io.github.sessiontimer.benchmarks.harness.Setup.Workload.PLAIN;
import static io.github.sessiontimer.benchmarks.harness.Setup.Workload.TENANTS;

import java.util.Locale;
import java.util.Optional;

/** What can be measured, in the order in which it runs. Where scenarios share a JVM, the heaviest warms it up first. */
public enum BenchScenario {
    DESK_NETWORK(16),
    TENANTS_NETWORK(16),
    ONE_SESSION(64),
    ROUND_TRIPS,
    DESK_TLS(16),
    DESK_MEMORY,
    DESK_LOOPBACK(64),
    TENANTS_LOOPBACK(64),
    NETWORK_200(200),
    NETWORK_64(64),
    NETWORK_16(16),
    NETWORK_4(4),
    NETWORK_1(1),
    NETWORK_LATENCY,
    MEMORY,
    LOOPBACK_64(64),
    LOOPBACK_200(200),
    LOOPBACK_1(1),
    LATENESS,
    BACKLOG,
    DESK_BACKLOG,
    STAGED_BACKLOG,
    BACKDATED(64),
    IDLE,
    MANY_TIMERS,
    TIMERS_AND_SHARDS,
    OUTBOX_COMMITS,
    OUTBOX_LATENESS,
    OUTBOX_BACKLOG,
    OUTBOX_RELAY,
    GROWTH,
    SCALE_OUT,
    CLUSTER,
    FINDING,
    BESIDE_BACKLOG,
    BESIDE_HANGING,
    BESIDE_HANGING_IN_TURN,
    GROUP_DRAIN,
    GROUP_DESK_DRAIN,
    GROUP_DESK_NETWORK(16),
    GROUP_DESK_LOOPBACK(64),
    MANY_GROUPS,
    SHARES,
    SERVER_MESSAGES,
    SERVER_BACKLOG,
    SERVER_LATENESS;

    /** The variant of a reading that was taken with {@link #baseline}. */
    public static final String BASELINE = "baseline";

    private static final int SHARDS = 16;
    private static final int IDLE_TIMERS = 80;
    private static final int MANY = 200;

    private final int threads;

    BenchScenario() {
        this(0);
    }

    BenchScenario(int threads) {
        this.threads = threads;
    }

    /** How many threads call as fast as they can. It is 0 unless the scenario measures a rate of calls. */
    int threads() {
        return threads;
    }

    Setup setup(RunSettings settings) {
        return switch (this) {
            case DESK_NETWORK -> Setup.of(DESK, NETWORK);
            case TENANTS_NETWORK, ONE_SESSION -> Setup.of(TENANTS, NETWORK);
            case ROUND_TRIPS -> Setup.of(TENANTS, Route.SLOW_NETWORK);
            case TENANTS_LOOPBACK -> Setup.of(TENANTS, LOOPBACK);
            case DESK_TLS -> Setup.of(DESK, NETWORK_WITH_TLS);
            case DESK_MEMORY, DESK_LOOPBACK -> Setup.of(DESK, LOOPBACK);
            case NETWORK_200, NETWORK_64, NETWORK_16, NETWORK_4, NETWORK_1, NETWORK_LATENCY -> Setup.of(PLAIN, NETWORK);
            case DESK_BACKLOG, GROUP_DESK_DRAIN -> Setup.of(NUMBERED, LOOPBACK);
            case BESIDE_BACKLOG, BESIDE_HANGING, BESIDE_HANGING_IN_TURN, SHARES ->
                Setup.of(Setup.Workload.SLOW, LOOPBACK);
            case GROUP_DESK_NETWORK -> Setup.of(Setup.Workload.GROUPED_DESK, NETWORK);
            case GROUP_DESK_LOOPBACK -> Setup.of(Setup.Workload.GROUPED_DESK, LOOPBACK);
            case STAGED_BACKLOG -> Setup.of(Setup.Workload.STAGED, LOOPBACK);
            case BACKDATED -> Setup.of(Setup.Workload.BACKDATED, LOOPBACK);
            case IDLE -> Setup.declaring(IDLE_TIMERS, SHARDS);
            case MANY_TIMERS -> Setup.declaring(MANY, SHARDS);
            case TIMERS_AND_SHARDS -> Setup.declaring(settings.timers(), settings.shards());
            default -> Setup.of(PLAIN, LOOPBACK);
        };
    }

    /** The other setup, if the scenario compares Session Timer with itself. */
    Optional<Setup> baseline() {
        return switch (this) {
            case TENANTS_NETWORK -> Optional.of(Setup.of(DESK, NETWORK));
            case TENANTS_LOOPBACK -> Optional.of(Setup.of(DESK, LOOPBACK));
            case ROUND_TRIPS -> Optional.of(Setup.of(PLAIN, Route.SLOW_NETWORK));
            case DESK_BACKLOG, STAGED_BACKLOG -> Optional.of(Setup.of(PLAIN, LOOPBACK));
            case BACKDATED -> Optional.of(Setup.of(Setup.Workload.SLA, LOOPBACK));
            case MANY_TIMERS -> Optional.of(Setup.declaring(1, SHARDS));
            default -> Optional.empty();
        };
    }

    int defaultRounds() {
        return switch (this) {
            case MEMORY, DESK_MEMORY, ROUND_TRIPS, TIMERS_AND_SHARDS, GROWTH, SCALE_OUT, CLUSTER, FINDING -> 1;
            case OUTBOX_BACKLOG -> 2;
            case ONE_SESSION, DESK_BACKLOG, STAGED_BACKLOG, IDLE, MANY_TIMERS, OUTBOX_LATENESS, OUTBOX_RELAY -> 3;
            case SHARES -> 1;
            default -> isFairness() || isServer() ? 3 : 5;
        };
    }

    /** With many timers, even a process that waits for its turn polls enough to disturb the one that is measured. */
    boolean needsMachineToItself() {
        return this == IDLE || this == MANY_TIMERS || this == TIMERS_AND_SHARDS;
    }

    /** These need PostgreSQL, and {@link OutboxRunner} runs them. */
    public boolean isOutbox() {
        return compareTo(OUTBOX_COMMITS) >= 0 && compareTo(OUTBOX_RELAY) <= 0;
    }

    /** {@link FairnessRunner} runs these. */
    public boolean isFairness() {
        return compareTo(BESIDE_BACKLOG) >= 0 && compareTo(SHARES) <= 0;
    }

    /** {@link ServerRunner} runs these. */
    public boolean isServer() {
        return compareTo(SERVER_MESSAGES) >= 0;
    }

    /** Whether it needs stages and business hours for each start, which only Session Timer has. */
    boolean hasTenants() {
        return this == TENANTS_NETWORK || this == TENANTS_LOOPBACK || this == ONE_SESSION || this == ROUND_TRIPS;
    }

    /** Whether it runs when no scenario is named. Most studies take minutes, so they do not. */
    public boolean isDefault() {
        return isStudy() ? this == FINDING : this != TENANTS_LOOPBACK;
    }

    /** A study is no part of the comparisons, and has its own part of the page. */
    public boolean isStudy() {
        return compareTo(GROWTH) >= 0;
    }

    /** Its name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
