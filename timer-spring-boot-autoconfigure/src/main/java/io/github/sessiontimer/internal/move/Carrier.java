package io.github.sessiontimer.internal.move;

import io.github.sessiontimer.internal.store.redis.script.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Makes the walks, a page at a time. Nothing is removed from the old layout before the new one has it. */
final class Carrier {

    private static final Log log = LogFactory.getLog(Move.class);

    private static final int MAX_BYTES_AT_ONCE = 256 * 1024;
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);
    private static final byte[] PLACEHOLDER = {};

    private final MoveCalls calls;
    private final Source source;
    private final MoveSettings settings;
    private final List<Integer> oldShards;

    /** A shard that is finished has had all of its timers. */
    private final Set<Integer> newShards;

    private long entries;
    private long loggedAt = System.nanoTime();

    Carrier(MoveCalls calls, Source source, List<Integer> closed, MoveSettings settings) {
        this.calls = calls;
        this.source = source;
        this.settings = settings;
        this.oldShards = closed.stream().filter(calls::isOld).toList();
        this.newShards = closed.stream().filter(calls::isNew).collect(Collectors.toSet());
    }

    long entries() {
        return entries;
    }

    void copy(Family family) {
        for (int shard : oldShards) {
            source.beforeWalks(shard, family);
            source.walks(family).stream()
                    .filter(walk -> !walk.tables().isEmpty())
                    .forEach(walk -> walk(shard, walk, false));
        }
    }

    void move(Family family) {
        newShards.forEach(shard -> calls.join(calls.put(shard, family, new Request())));
        List<Walk> walks = source.walks(family);
        for (int shard : oldShards) {
            source.beforeWalks(shard, family);
            walks.forEach(walk -> walk(shard, walk, true));
            calls.remove(shard, walks.stream().collect(Collectors.toMap(Walk::listed, walk -> List.of(PLACEHOLDER))));
        }
    }

    private void walk(int shard, Walk walk, boolean removes) {
        if (walk.listed().sorted()) {
            long rank = 0;
            List<byte[]> members;
            do {
                members = calls.members(shard, walk.listed(), rank);
                rank += members.size() - carry(shard, walk, members, removes);
            } while (members.size() == MoveCalls.PAGE);
        } else {
            calls.forEachPageOfFields(shard, walk.listed(), fields -> carry(shard, walk, fields, removes));
        }
    }

    /** Returns how many of the members it has removed. */
    private int carry(int shard, Walk walk, List<byte[]> page, boolean removes) {
        List<byte[]> members = page.stream().filter(member -> member.length > 0).toList();
        int removed = 0;
        while (!members.isEmpty()) {
            List<byte[]> names = members.stream().map(walk.nameOf()).toList();
            Cargo cargo = new Cargo(calls, shard);
            int count = walk.tables().isEmpty()
                    ? members.size()
                    : walk.loader().load(calls.read(shard, walk.tables(), names), cargo);
            deliver(cargo);
            if (removes) {
                removed += remove(shard, walk, members.subList(0, count), cargo);
            }
            members = members.subList(count, members.size());
            logProgress(walk, shard, removes);
        }
        return removed;
    }

    private int remove(int shard, Walk walk, List<byte[]> loaded, Cargo cargo) {
        List<byte[]> members =
                loaded.stream().filter(member -> !cargo.leavesAlone(member)).toList();
        List<byte[]> names = members.stream().map(walk.nameOf()).toList();
        Map<Table, List<byte[]>> taken = new HashMap<>(cargo.alsoTaken());
        walk.tables().forEach(table -> taken.put(table, names));
        taken.put(walk.listed(), members);
        calls.remove(shard, taken);
        entries += cargo.entries();
        return members.size();
    }

    private void deliver(Cargo cargo) {
        List<CompletableFuture<?>> sent = new ArrayList<>();
        cargo.loads().forEach((to, items) -> {
            if (newShards.contains(to.shard())) {
                inParts(items)
                        .forEach(part ->
                                sent.add(calls.put(to.shard(), to.family(), new Request().put(to.list(), part))));
            }
        });
        calls.join(CompletableFuture.allOf(sent.toArray(CompletableFuture[]::new)));
    }

    private static List<List<Request>> inParts(List<Request> items) {
        List<List<Request>> parts = new ArrayList<>();
        int first = 0;
        int bytes = 0;
        for (int next = 1; next <= items.size(); next++) {
            bytes += items.get(next - 1).bytes().length;
            if (bytes >= MAX_BYTES_AT_ONCE || next - first == MoveCalls.PAGE || next == items.size()) {
                parts.add(items.subList(first, next));
                first = next;
                bytes = 0;
            }
        }
        return parts;
    }

    private void logProgress(Walk walk, int shard, boolean removes) {
        if (System.nanoTime() - loggedAt >= PROGRESS_INTERVAL.toNanos()) {
            loggedAt = System.nanoTime();
            log.info("Namespace '%s': %d entries moved so far, and now %s %s."
                    .formatted(
                            settings.namespace(),
                            entries,
                            removes ? "moving" : "copying",
                            calls.key(shard, walk.listed().key())));
        }
    }
}
