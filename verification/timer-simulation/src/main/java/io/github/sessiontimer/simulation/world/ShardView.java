package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.internal.store.StoreClock;
import io.github.sessiontimer.internal.store.loss.Lineage;
import io.github.sessiontimer.internal.store.loss.Loss;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.marks.Marks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What one instance knows of the shards' clocks and generations, and its calls for marks. The clocks it knows exactly. */
final class ShardView implements StoreClock, Losses, Marks {

    private final World world;
    private final SimulatedStore store;
    private final ShardData.Version[] seen;

    ShardView(World world, SimulatedStore store) {
        this.world = world;
        this.store = store;
        this.seen = new ShardData.Version[world.shards.size()];
    }

    /** A reply that was overtaken tells nothing new. */
    void saw(int shard, ShardData.Version version) {
        if (seen[shard] == null || seen[shard].order() < version.order()) {
            seen[shard] = version;
        }
    }

    @Override
    public Lineage lineage(int shard) {
        return seen[shard] == null ? null : seen[shard].lineage();
    }

    @Override
    public void listen(Consumer<Loss> listener) {
        throw new UnsupportedOperationException("Reports of losses are not simulated.");
    }

    @Override
    public long[] earliestTimes() {
        return world.shards.stream().mapToLong(SimulatedShard::now).toArray();
    }

    @Override
    public long latestTime(int shard) {
        return world.shards.get(shard).now();
    }

    @Override
    public CompletableFuture<Void> read(int shard) {
        return store.read(shard, memory -> memory.clock().read(0));
    }

    @Override
    public CompletableFuture<List<String>> keptUntil(int shard, String ledger, long time, int offset, int limit) {
        return store.read(shard, memory -> memory.marks().keptUntil(0, ledger, time, offset, limit));
    }

    @Override
    public CompletableFuture<Void> keepFor(int shard, String ledger, List<String> names, Duration span) {
        return store.send(
                shard,
                () -> world.shards
                        .get(shard)
                        .data
                        .changeStore(memory -> memory.marks().keepFor(0, ledger, names, span)));
    }

    @Override
    public CompletableFuture<Long> takeTurn(String ledger, String name, long heldUntil, Duration span) {
        return store.read(0, memory -> memory.marks().takeTurn(ledger, name, heldUntil, span));
    }
}
