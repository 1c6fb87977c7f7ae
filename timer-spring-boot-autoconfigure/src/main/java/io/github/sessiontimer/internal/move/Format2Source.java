package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.redis.format.Attachments;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads format 2 in some number of shards. */
final class Format2Source implements Source {

    /** A record does not tell how large they are, so this bounds what one page holds in memory. */
    private static final int MAX_ATTACHMENTS = 64;

    private final MoveCalls calls;
    private final String prefix;
    private final Pattern key;

    Format2Source(MoveCalls calls, int shards) {
        this.calls = calls;
        this.prefix = "of-" + shards + ":";
        this.key = Pattern.compile(prefix + "(" + TimerDefinition.NAME
                + "):(?:schedule|records|index|groups|attachments|history|history-ends|(marks|mark-ends))");
    }

    @Override
    public @Nullable Family familyOf(String name) {
        Matcher parts = key.matcher(name);
        return parts.matches() ? new Family(parts.group(1), parts.group(2) != null) : null;
    }

    @Override
    public List<Walk> walks(Family family) {
        String name = prefix + family.name();
        if (family.isLedger()) {
            return expiring(
                    name + ":marks",
                    name + ":mark-ends",
                    (row, cargo) -> cargo.mark(
                            family.name(),
                            new String(row.name(), UTF_8),
                            row.number(row.tables().get(0)).orElse(0),
                            row.number(row.tables().get(1)).orElse(0)));
        }
        List<Table> tables = List.of(Table.hash(name + ":records"), Table.sortedSet(name + ":schedule"));
        Table attachments = Table.hash(name + ":attachments");
        Walk.Loader entries = (rows, cargo) -> loadEntries(family, rows, attachments, cargo);
        List<Walk> walks = new ArrayList<>();
        walks.add(Walk.of(tables.get(1), tables, entries));
        walks.add(Walk.of(tables.get(0), tables, entries));
        walks.add(Walk.dropping(attachments));
        walks.add(Walk.dropping(Table.sortedSet(name + ":index")));
        walks.add(Walk.dropping(Table.sortedSet(name + ":groups")));
        walks.addAll(expiring(name + ":history", name + ":history-ends", (row, cargo) -> {
            byte[] history = row.values().get(0);
            if (history != null) {
                cargo.history(
                        family,
                        row.name(),
                        history,
                        row.number(row.tables().get(1)).orElse(0));
            }
        }));
        return walks;
    }

    @Override
    public Table sweptByPollers(String timer) {
        return Table.sortedSet(prefix + timer + ":history-ends");
    }

    @Override
    public boolean isObsolete(String field) {
        return field.equals("reserved") || field.endsWith(":prepared") || field.endsWith(":lane-turn");
    }

    /** Returns the walks of a hash, and of the sorted set that says when each of its fields is forgotten. */
    private static List<Walk> expiring(String values, String ends, BiConsumer<Row, Cargo> loader) {
        List<Table> tables = List.of(Table.hash(values), Table.sortedSet(ends));
        Walk.Loader all = (rows, cargo) -> {
            rows.forEach(row -> loader.accept(row, cargo));
            return rows.size();
        };
        return List.of(Walk.of(tables.get(1), tables, all), Walk.dropping(tables.get(0)));
    }

    private int loadEntries(Family timer, List<Row> rows, Table attachments, Cargo cargo) {
        List<Entry> entries = new ArrayList<>();
        List<byte[]> fields = new ArrayList<>();
        while (entries.size() < rows.size() && fields.size() < MAX_ATTACHMENTS) {
            Row row = rows.get(entries.size());
            Entry entry = StoredEntry.read(
                            orNone(row.values().get(0)), orNone(row.values().get(1)), calls.now())
                    .entry();
            Attachments.of(entry).keySet().forEach(name -> fields.add(Attachments.field(row.name(), name)));
            entries.add(entry);
        }
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        cargo.take(attachments, fields)
                .forEach(row -> found.put(ByteBuffer.wrap(row.name()), orNone(row.in(attachments))));
        for (int i = 0; i < entries.size(); i++) {
            byte[] sessionId = rows.get(i).name();
            Entry entry = entries.get(i);
            for (Countdown countdown : Stream.concat(entry.countdowns().stream(), Stream.ofNullable(entry.successor))
                    .toList()) {
                countdown.payload = filled(countdown.payload, sessionId, found);
                countdown.error = filled(countdown.error, sessionId, found);
            }
            if (!entry.isForgotten(0)) {
                cargo.entry(timer, sessionId, entry);
            }
        }
        return entries.size();
    }

    private static @Nullable Blob filled(@Nullable Blob blob, byte[] sessionId, Map<ByteBuffer, byte[]> attachments) {
        String name = blob == null ? null : blob.storedAs();
        return name == null
                ? blob
                : new Blob(attachments.get(ByteBuffer.wrap(Attachments.field(sessionId, name))), name);
    }

    private static byte[] orNone(byte @Nullable [] bytes) {
        return bytes == null ? new byte[0] : bytes;
    }
}
