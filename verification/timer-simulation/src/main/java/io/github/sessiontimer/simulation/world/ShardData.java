package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.internal.store.loss.Lineage;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.simulation.check.Ledger;
import io.github.sessiontimer.simulation.check.Times;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One shard's timers, beside what the checker expects them to be. Both go back to older data in the same way: they begin
 * empty, and take the same steps again, at the same times.
 */
final class ShardData implements InstantSource {

    private record Step(long simulatedTime, long shardTime, Version version, Runnable work) {}

    /** Virtual time begins a minute after the calendars' week, so that a clock can go back. */
    private long offset = Times.ZERO + 60 * Times.SECOND;

    /** The shard's generations at one moment. A later one has a higher order. */
    record Version(long order, Lineage lineage) {}

    private final World world;
    private final HintListener hints;
    private final List<Step> log = new ArrayList<>();
    private Step replaying;
    private MemoryTimerStore store;
    private Ledger ledger;
    private Version version;

    ShardData(World world, HintListener hints) {
        this.world = world;
        this.hints = hints;
        goBackTo(0);
    }

    long now() {
        return replaying == null ? world.now() + offset : replaying.shardTime;
    }

    @Override
    public Instant instant() {
        return Times.instant(now());
    }

    void jump(long span) {
        offset += span;
    }

    /** For reading only. */
    MemoryTimerStore store() {
        return store;
    }

    /** For reading only. */
    Ledger ledger() {
        return ledger;
    }

    <T> CompletableFuture<T> changeStore(Function<MemoryTimerStore, CompletableFuture<T>> change) {
        if (world.setup.keepsLog()) {
            log.add(new Step(
                    world.now(), now(), version, () -> change.apply(store).isDone()));
        }
        return change.apply(store);
    }

    void changeLedger(Consumer<Ledger> change) {
        if (world.setup.keepsLog()) {
            log.add(new Step(world.now(), now(), version, () -> change.accept(ledger)));
        }
        change.accept(ledger);
    }

    Version version() {
        return version;
    }

    /** Comes before the change that it counts. */
    void countWrite() {
        version = new Version(
                version.order + 1, version.lineage.at(version.lineage.current().writes() + 1));
    }

    /** {@code kept} is null if the shard is empty. */
    private void beginGeneration(Version kept) {
        List<Lineage.Generation> generations = new ArrayList<>(kept == null ? List.of() : kept.lineage.generations());
        long writes = kept == null ? 0 : kept.lineage.current().writes();
        generations.add(new Lineage.Generation(world.dice.between(1, 1L << 50), writes, now()));
        version = new Version(version == null ? 0 : version.order + 1, new Lineage(generations));
    }

    /** Loses all that happened from this time of the simulation on. */
    void goBackTo(long time) {
        store = new MemoryTimerStore(world.settings.namespace(), this);
        beginGeneration(log.stream()
                .filter(step -> step.simulatedTime < time)
                .reduce((earlier, later) -> later)
                .map(Step::version)
                .orElse(null));
        ledger = new Ledger(world.setup.timers().size());
        log.removeIf(step -> step.simulatedTime >= time);
        for (Step step : log) {
            replaying = step;
            step.work.run();
        }
        replaying = null;
        store.listen(hints);
    }
}
