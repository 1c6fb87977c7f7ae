package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import java.util.List;

/** The runs that the soak makes on each topology, in their order. Each has a Redis and instances of its own. */
enum Phase {
    /** Stalls that end before any lease does. */
    STALLS("stalls", Timing.DEFAULTS),
    /** All other faults. It comes last, and makes up the timers and faults that are still wanted. */
    FAULTS("faults", Timing.SHORT);

    final String label;
    final Timing timing;

    Phase(String label, Timing timing) {
        this.label = label;
        this.timing = timing;
    }

    List<Kind> faults() {
        return switch (this) {
            case STALLS -> List.of(Kind.INSTANCE_STALL, Kind.REDIS_STALL);
            case FAULTS ->
                List.of(
                        Kind.KILL,
                        Kind.FREEZE,
                        Kind.SHUTDOWN,
                        Kind.RESET,
                        Kind.SILENCE,
                        Kind.PARTITION,
                        Kind.SCRIPT_FLUSH,
                        Kind.RESTART,
                        Kind.FAILOVER,
                        Kind.LAGGING_FAILOVER,
                        Kind.MIGRATION,
                        Kind.MOVE);
        };
    }
}
