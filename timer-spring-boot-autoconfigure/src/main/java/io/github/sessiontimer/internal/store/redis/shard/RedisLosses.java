package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.loss.Lineage;
import io.github.sessiontimer.internal.store.loss.Loss;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps what the replies of all shards have shown of their data, and tells when a later one shows less. */
public final class RedisLosses implements Losses {

    private final Map<Integer, Lineage> lineages = new ConcurrentHashMap<>();

    private @Nullable Consumer<Loss> listener;
    private @Nullable Loss unheard;

    @Override
    public @Nullable Lineage lineage(int shard) {
        return lineages.get(shard);
    }

    @Override
    public synchronized void listen(Consumer<Loss> newListener) {
        listener = newListener;
        if (unheard != null) {
            newListener.accept(unheard);
            unheard = null;
        }
    }

    /** Has a script refuse to run on a shard that has less than was seen, or has begun another generation. */
    static void describe(@Nullable Lineage seen, Request request) {
        if (seen != null) {
            request.put("seenGeneration", Long.toString(seen.current().id()))
                    .put("seenWrites", seen.current().writes());
        }
    }

    /** Takes the count of writes out of a reply that has it beside its time. The request was sent with {@code seen}. */
    Reply read(int shard, @Nullable Lineage seen, Reply reply) {
        if (!reply.isList(0)) {
            return reply;
        }
        if (seen != null) {
            sawWrites(shard, seen, reply.list(0).number(1));
        }
        return reply.withFirst(reply.list(0).number(0));
    }

    private synchronized void sawWrites(int shard, Lineage seen, long writes) {
        Lineage known = lineages.getOrDefault(shard, seen);
        if (known.current().id() != seen.current().id()) {
            // A reply of the old primary has been overtaken by one of the new.
            known.lossSince(seen.at(writes)).ifPresent(this::report);
        } else if (writes > known.current().writes()) {
            lineages.put(shard, known.at(writes));
        }
    }

    /** Notes what prepare.lua has found, which was sent when the shard was known as {@code seen}. */
    synchronized void sawGenerations(int shard, @Nullable Lineage seen, String generations) {
        if (generations.isEmpty()) {
            return;
        }
        Lineage found = parse(generations);
        Lineage known = lineages.get(shard);
        if (known == null) {
            lineages.put(shard, found);
        } else if (known.current().id() == found.current().id()) {
            sawWrites(shard, known, found.current().writes());
        } else if (seen != null && seen.current().id() == known.current().id()) {
            // Otherwise this reply may be the older one. If it is not, the next script asks for another.
            lineages.put(shard, found);
            found.lossSince(known).ifPresent(this::report);
        }
    }

    private static Lineage parse(String generations) {
        return new Lineage(Arrays.stream(generations.split(";", 0))
                .map(generation -> Arrays.stream(generation.split(",", 0))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .map(numbers -> new Lineage.Generation(numbers[0], numbers[1], numbers[2]))
                .toList());
    }

    private synchronized void report(Loss loss) {
        if (listener == null) {
            unheard = loss.and(unheard);
        } else {
            listener.accept(loss);
        }
    }
}
