package io.github.sessiontimer.internal.store;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One exchange with one shard of one timer.
 *
 * @param stages the stages that this instance listens to; it claims no others
 * @param settlements at most {@link #MAX_BATCH} by {@link #weight}
 * @param room the most timeouts to claim; the store may claim fewer, and then says that more is due at once
 * @param token new for each poll
 * @param maxBytes the most that the claims' payloads may add up to, though the first claim is never held back
 */
public record Poll(
        TimerDefinition timer,
        int shard,
        Set<String> stages,
        List<Settlement> settlements,
        int room,
        String token,
        Duration lease,
        int maxBytes) {

    public Poll(
            TimerDefinition timer,
            int shard,
            Set<String> stages,
            List<Settlement> settlements,
            int room,
            String token,
            Duration lease) {
        this(timer, shard, stages, settlements, room, token, lease, MAX_BYTES);
    }

    /** The most bytes of payloads that one call may read, write or free. */
    public static final int MAX_BYTES = 1 << 20;

    /** The most claims, settlements or renewals in one call. Lua cannot pass many more to one command. */
    public static final int MAX_BATCH = 500;

    /** How many plain timers cost a script as much as one timer with a record. */
    public static final int RECORD_WEIGHT = 5;

    /** A {@link Reply#nextIn} that says that nothing waits. */
    public static final long NEVER = Long.MAX_VALUE;

    /** Returns a poll of the same timer and shard that makes these settlements and claims nothing. */
    public Poll onlySettling(List<Settlement> others) {
        return new Poll(timer, shard, stages, others, 0, token, lease);
    }

    /** Returns what it costs to settle this claim in this way, so that no poll holds the store for long. */
    public static int weight(TimerDefinition timer, Claim claim, Settlement settlement) {
        boolean plain = settlement instanceof Settlement.Finish
                && claim.fresh()
                && claim.payload() == null
                && claim.sequence().isEmpty()
                && claim.lifetimeEnd().isEmpty()
                && claim.group() == null
                && claim.trace() == null
                && timer.keepHistory().isZero()
                && !timer.staged()
                && timer.keepFired().isZero();
        return plain ? 1 : RECORD_WEIGHT;
    }

    /**
     * What a poll did.
     *
     * @param now the store's clock
     * @param nextIn the span until another poll would find something to do, or {@link #NEVER}
     * @param lost the settlements' leases that were no longer held
     * @param givenUp those whose failed stage has given way to the next
     * @param questions those that are still held, and have to be sent again as {@link Settlement.Answered}
     */
    public record Reply(
            long now,
            long nextIn,
            List<Claim> claims,
            Set<Lease> lost,
            List<Burial> buried,
            Set<Lease> givenUp,
            Map<Lease, Set<OpenTimeQuestion>> questions) {}

    /** A dead letter that the store made by its own decision. */
    public record Burial(String sessionId, String stage, String error) {}
}
