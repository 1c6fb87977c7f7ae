package io.github.sessiontimer.internal.store.loss;

import io.github.sessiontimer.internal.definition.Micros;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The past of one shard's data. A shard counts its writes, and begins a generation wherever that count may have fallen:
 * at a restart or a failover. So a generation and a count name one state, and the lineage tells if that is still part of
 * the data.
 *
 * @param generations oldest first. The last goes on, and the others have ended at their counts.
 */
public record Lineage(List<Generation> generations) {

    /** A shard forgets the oldest beyond this many. See lib/generations.lua. */
    private static final int MAX_GENERATIONS = 33;

    /** {@code writtenAt} is a time by which no later write had been made. */
    public record Generation(long id, long writes, long writtenAt) {}

    public Generation current() {
        return generations.get(generations.size() - 1);
    }

    /** Returns this lineage once the current generation has reached this count. */
    public Lineage at(long writes) {
        List<Generation> later = new ArrayList<>(generations);
        later.set(
                later.size() - 1,
                new Generation(current().id(), writes, current().writtenAt()));
        return new Lineage(later);
    }

    /** Returns the generation of the last write. The later ones hold nothing that could be lost. */
    public Generation lastWritten() {
        return generations.stream()
                .filter(generation -> generation.writes() == current().writes())
                .findFirst()
                .orElseThrow();
    }

    /** Returns the count up to which the data has that generation's writes, or -1 if it has none of it. */
    public long writesHeldOf(long generationId) {
        return find(generationId)
                .map(Generation::writes)
                .orElse(
                        generations.size() < MAX_GENERATIONS
                                ? -1
                                : generations.get(0).writes());
    }

    /** Returns what an earlier state of the shard had and this has not, if there is anything. */
    public Optional<Loss> lossSince(Lineage earlier) {
        Generation last = earlier.lastWritten();
        if (last.writes() <= writesHeldOf(last.id())) {
            return Optional.empty();
        }
        for (int i = earlier.generations.size() - 1; i >= 0; i--) {
            Generation before = earlier.generations.get(i);
            Optional<Generation> shared = find(before.id());
            if (shared.isPresent()) {
                Generation shorter = shared.get().writes() <= before.writes() ? shared.get() : before;
                return Optional.of(new Loss(Optional.of(Micros.toInstant(shorter.writtenAt()))));
            }
        }
        return Optional.of(new Loss(Optional.empty()));
    }

    private Optional<Generation> find(long id) {
        return generations.stream().filter(generation -> generation.id() == id).findFirst();
    }
}
