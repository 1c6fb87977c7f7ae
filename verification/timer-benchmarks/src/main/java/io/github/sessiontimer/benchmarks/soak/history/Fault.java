package io.github.sessiontimer.benchmarks.soak.history;

/**
 * One injected fault.
 *
 * @param round the same for two faults that were injected at once
 * @param target an instance's name, or {@link #REDIS} for a fault that reaches them all
 */
public record Fault(int round, Kind kind, String target, long beganAt, long endedAt) {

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
        MIGRATION("Slot migrated"),
        MOVE("All instances replaced, with another number of shards"),
        INSTANCE_STALL("Instance stalls, within the default lease"),
        REDIS_STALL("Redis stalls, within the default lease");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        public boolean strikesRedis() {
            return switch (this) {
                case SCRIPT_FLUSH, RESTART, FAILOVER, LAGGING_FAILOVER, MIGRATION, REDIS_STALL -> true;
                default -> false;
            };
        }

        /** Whether it can keep an instance from renewing or acknowledging for a whole lease. */
        public boolean canCostALease() {
            return switch (this) {
                case KILL, FREEZE, SILENCE, PARTITION, RESTART, FAILOVER, LAGGING_FAILOVER -> true;
                default -> false;
            };
        }

        /** Whether it can leave a timeout claimed by an instance that will never begin it. */
        public boolean canStrandAClaim() {
            return canCostALease() || this == RESET;
        }

        /** Whether it lasts for as long as the soak chooses, so that recovery is counted from its end. */
        public boolean isHeld() {
            return switch (this) {
                case FREEZE, PARTITION, RESTART, MOVE, INSTANCE_STALL, REDIS_STALL -> true;
                default -> false;
            };
        }
    }

    public boolean reaches(String instance) {
        return target.equals(REDIS) || target.equals(instance);
    }

    /** The time up to which the guarantees let this fault hold a timeout back. */
    public long holdsBackUntil(long lease) {
        return switch (kind) {
            case SCRIPT_FLUSH, SHUTDOWN -> beganAt;
            case MIGRATION, MOVE, INSTANCE_STALL, REDIS_STALL -> endedAt;
            // What was claimed before the fault waits for its lease.
            case KILL, FREEZE, RESET, SILENCE, PARTITION, RESTART -> Math.max(endedAt, beganAt + lease);
            // Until the new primary has a replica, a claim can be made and not be confirmed.
            case FAILOVER, LAGGING_FAILOVER -> endedAt + lease;
        };
    }
}
