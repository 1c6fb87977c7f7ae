package io.github.sessiontimer.benchmarks.soak.history;

/**
 * One injected fault.
 *
 * @param target an instance's name, or {@link #REDIS}
 */
public record Fault(Kind kind, String target, long beganAt, long endedAt) {

    public static final String REDIS = "redis";

    public enum Kind {
        KILL("Instance killed"),
        FREEZE("Instance frozen past its lease"),
        SHUTDOWN("Instance shut down"),
        RESET("Connections reset"),
        SILENCE("Open connections go silent"),
        PARTITION("Instance cut off from Redis past its lease"),
        SCRIPT_FLUSH("Scripts flushed"),
        RESTART("Redis killed and restarted"),
        FAILOVER("Primary killed"),
        LAGGING_FAILOVER("Primary cut off from its replicas, then killed"),
        MIGRATION("Slot migrated");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        /** Whether it can keep an instance from renewing or acknowledging for a whole lease. The others excuse nothing. */
        public boolean canCostALease() {
            return switch (this) {
                case KILL, FREEZE, SILENCE, PARTITION, RESTART, FAILOVER, LAGGING_FAILOVER -> true;
                case SHUTDOWN, RESET, SCRIPT_FLUSH, MIGRATION -> false;
            };
        }

        /** Whether it lasts for as long as the soak chooses, so that recovery is counted from its end. */
        public boolean isHeld() {
            return this == FREEZE || this == PARTITION || this == RESTART;
        }
    }

    public boolean reaches(String instance) {
        return target.equals(REDIS) || target.equals(instance);
    }
}
