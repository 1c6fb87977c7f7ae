package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.adoption.AdoptingStore;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.write.EntryWrite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What one page of a walk brings to the shards of the new layout. */
final class Cargo {

    /** One list of a request to put.lua. */
    record Destination(int shard, Family family, String list) {}

    private final MoveCalls calls;
    private final int from;
    private final Map<Destination, List<Request>> loads = new HashMap<>();
    private final Set<ByteBuffer> leftAlone = new HashSet<>();
    private final Map<Table, List<byte[]>> alsoTaken = new HashMap<>();
    private int entries;

    Cargo(MoveCalls calls, int from) {
        this.calls = calls;
        this.from = from;
    }

    void entry(Family timer, byte[] sessionId, Entry entry) {
        Request write = EntryWrite.ofNew(sessionId, entry);
        add(
                calls.newShardOf(sessionId),
                timer,
                "entries",
                new Request().put("id", sessionId).put("write", write));
        entries++;
    }

    void history(Family timer, byte[] sessionId, byte[] history, long endsAt) {
        add(
                calls.newShardOf(sessionId),
                timer,
                "histories",
                new Request().put("id", sessionId).put("value", history).put("endsAt", endsAt));
    }

    /** Only adoption's marks name their session. Any other goes to every shard that its session may now be in. */
    void mark(String ledger, String name, long position, long endsAt) {
        // A turn has no position, and was a stopped instance's.
        if (position == 0 || endsAt <= calls.now()) {
            return;
        }
        Request mark = new Request().put("name", name).put("position", position).put("endsAt", endsAt);
        IntStream shards;
        if (!calls.route().changesShards()) {
            shards = IntStream.of(from);
        } else if (ledger.equals(AdoptingStore.LEDGER)) {
            shards = IntStream.of(
                    calls.newShardOf(name.substring(name.indexOf(' ') + 1).getBytes(UTF_8)));
        } else {
            shards = IntStream.range(0, calls.route().toShards());
        }
        shards.forEach(shard -> add(shard, new Family(ledger, true), "marks", mark));
    }

    /** Reads from a table that is not among the walk's. These names are removed with the page. */
    List<Row> take(Table table, List<byte[]> names) {
        alsoTaken.put(table, names);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < names.size()) {
            rows.addAll(calls.read(from, List.of(table), names.subList(rows.size(), names.size())));
        }
        return rows;
    }

    void leaveAlone(byte[] name) {
        leftAlone.add(ByteBuffer.wrap(name));
    }

    boolean leavesAlone(byte[] name) {
        return leftAlone.contains(ByteBuffer.wrap(name));
    }

    Map<Destination, List<Request>> loads() {
        return loads;
    }

    Map<Table, List<byte[]>> alsoTaken() {
        return alsoTaken;
    }

    int entries() {
        return entries;
    }

    private void add(int shard, Family family, String list, Request item) {
        loads.computeIfAbsent(new Destination(shard, family, list), key -> new ArrayList<>())
                .add(item);
    }
}
