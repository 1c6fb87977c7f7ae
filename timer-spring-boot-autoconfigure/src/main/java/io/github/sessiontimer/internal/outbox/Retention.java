package io.github.sessiontimer.internal.outbox;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.outbox.table.AppliedRows;
import io.github.sessiontimer.internal.outbox.table.AppliedRows.ShardState;
import io.github.sessiontimer.internal.outbox.table.OutboxMark;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.loss.Lineage;
import io.github.sessiontimer.internal.store.loss.Losses;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps applied rows for {@code outbox.retention}, and returns those that the store has lost to the outbox's table. From
 * there they go the way of any row: once, in order, and ahead of their sessions' timeouts.
 *
 * <p>A loss always begins a {@linkplain Lineage generation}. This instance applies no row and admits no claim in one
 * until it has compared that with the kept rows. So it does not matter whether it ran across the loss.
 */
final class Retention {

    private static final Log log = LogFactory.getLog(Retention.class);

    /** No shard has this generation. */
    private static final long NOT_RESTORED = -1;

    private static final int BATCHES_PER_PURGE = 10;

    private final OutboxTable table;
    private final AppliedRows applied;
    private final TimerStore store;
    private final Duration span;

    /** The generation in which each shard is known to lack no kept row. It is replaced, and never changed. */
    private volatile List<Long> restored;

    Retention(OutboxTable table, TimerStore store, Duration span) {
        this.table = table;
        this.applied = table.applied();
        this.store = store;
        this.span = span;
        this.restored = Collections.nCopies(store.shards(), NOT_RESTORED);
    }

    private boolean isOn() {
        return !span.isZero() && applied.exist() && !store.losses().equals(Losses.NONE);
    }

    /** Returns, for each shard, the only generation that may take the rows which are read from now on. */
    IntFunction<OptionalLong> generations() {
        List<Long> now = restored;
        return isOn() ? shard -> OptionalLong.of(now.get(shard)) : shard -> OptionalLong.empty();
    }

    boolean isRestored(int shard) {
        return !isOn() || lineageIn(shard, restored.get(shard)) != null;
    }

    /** Returns the shard as it was last seen, if that was in this generation. */
    private @Nullable Lineage lineageIn(int shard, long generation) {
        Lineage lineage = store.losses().lineage(shard);
        return lineage != null && lineage.current().id() == generation ? lineage : null;
    }

    /**
     * Takes up to a page of rows out of the outbox's table, which the shard had applied in this generation. Returns false
     * if it leaves them there, as the shard may have lost them since.
     *
     * <p>The count that they get may be higher than at their own writes. A copy of the shard from between the two still
     * has their marks, which expire only after this.
     */
    boolean retire(List<OutboxMark> marks, int shard, OptionalLong generation, boolean beganTimers) {
        if (generation.isEmpty()) {
            table.delete(marks);
            return true;
        }
        Lineage lineage = lineageIn(shard, generation.getAsLong());
        if (lineage != null) {
            Lineage.Generation last = lineage.lastWritten();
            applied.keep(
                    marks, new ShardState(store.shards(), shard, last.id(), last.writes()), beganTimers, Instant.now());
        }
        return lineage != null;
    }

    /**
     * Compares each shard that is in a new generation with the kept rows, and returns whether there was any. Only one
     * thread may call it at a time.
     *
     * @param finishRetiring returns when no call of {@link #retire} that began before it is under way
     */
    boolean restore(ShardHealth health, Runnable finishRetiring) {
        Map<Integer, Long> generations = new HashMap<>();
        for (int shard = 0; shard < store.shards(); shard++) {
            Lineage lineage = store.losses().lineage(shard);
            if (lineage != null && !isRestored(shard) && !health.isSilent(shard)) {
                generations.put(shard, lineage.current().id());
            }
        }
        if (generations.isEmpty()) {
            return false;
        }
        finishRetiring.run();
        List<ShardState> states = applied.latestStates();
        // Read after the rows, so that a state which is missing has been lost, and is not merely newer.
        List<CompletableFuture<Void>> reads = ShardCalls.fewAtATime(
                store.shards(),
                shard -> generations.containsKey(shard) ? store.clock().read(shard) : completedFuture(null));
        states.stream().filter(state -> state.shards() != store.shards()).forEach(applied::forget);
        generations.forEach((shard, generation) -> {
            boolean answered =
                    reads.get(shard).handle((read, failure) -> failure == null).join();
            Lineage lineage = lineageIn(shard, generation);
            if (answered && lineage != null) {
                restore(shard, lineage, states);
            }
        });
        return true;
    }

    private void restore(int shard, Lineage lineage, List<ShardState> states) {
        long rows = 0;
        for (ShardState state : states) {
            long held = lineage.writesHeldOf(state.generation());
            if (state.shards() == store.shards() && state.shard() == shard && state.writes() > held) {
                rows += applied.putBack(held, state);
            }
        }
        if (rows > 0) {
            log.warn("Shard %d of Redis may have lost %d changes that the outbox had applied. They are being restored."
                    .formatted(shard, rows));
        }
        List<Long> next = new ArrayList<>(restored);
        next.set(shard, lineage.current().id());
        restored = next;
    }

    /** Deletes some rows whose time is over, unless a shard may yet need them. Returns whether it found any. */
    boolean purge(ShardHealth health) {
        return applied.exist()
                && IntStream.range(0, store.shards()).allMatch(shard -> isRestored(shard) && !health.isSilent(shard))
                && applied.forgetBefore(Instant.now().minus(span), BATCHES_PER_PURGE);
    }
}
