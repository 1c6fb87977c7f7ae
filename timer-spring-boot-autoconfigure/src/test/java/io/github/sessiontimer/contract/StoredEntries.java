package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.redis.format.Attachments;
import io.github.sessiontimer.internal.store.redis.format.IndexMembers;
import io.github.sessiontimer.internal.store.redis.format.RecordKind;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.internal.store.search.QueuePlace;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads all that one Redis holds of a timer, and checks that its keys agree with its records. */
public final class StoredEntries {

    private static final RedisClient CLIENT = RedisClient.create();

    private final Map<String, Entry> entries = new TreeMap<>();
    private final List<String> differences = new ArrayList<>();

    public static StoredEntries of(RedisURI uri, String namespace, String timer) {
        try (StatefulRedisConnection<byte[], byte[]> connection = CLIENT.connect(ByteArrayCodec.INSTANCE, uri)) {
            return of(connection.sync(), namespace, timer);
        }
    }

    static StoredEntries of(RedisCommands<byte[], byte[]> redis, String namespace, String timer) {
        StoredEntries stored = new StoredEntries();
        String pattern = "session-timer:" + namespace + ":*:" + timer + ":schedule";
        ScanIterator.scan(redis, ScanArgs.Builder.matches(pattern).limit(100_000)).stream()
                .map(StoredEntries::text)
                .distinct()
                .forEach(key -> stored.read(redis, key.replaceFirst("schedule$", "")));
        return stored;
    }

    /** Returns the session's entry, which is empty if there is none. */
    public Entry get(String sessionId) {
        return entries.getOrDefault(sessionId, new Entry());
    }

    /** Names each score, member of the index or attachment that is not as the records call for. */
    public List<String> differences() {
        return differences;
    }

    private void read(RedisCommands<byte[], byte[]> redis, String prefix) {
        Map<String, Long> scores = new HashMap<>();
        redis.zrangeWithScores(bytes(prefix + "schedule"), 0, -1)
                .forEach(each -> scores.put(text(each.getValue()), (long) each.getScore()));
        Map<String, byte[]> records = new HashMap<>();
        redis.hgetall(bytes(prefix + "records")).forEach((id, record) -> records.put(text(id), record));
        Set<String> index = new TreeSet<>(Set.of(""));
        Set<String> attachments = new TreeSet<>(Set.of(""));
        Set<String> groups = new TreeSet<>(Set.of(""));
        Stream.concat(scores.keySet().stream(), records.keySet().stream())
                .distinct()
                .filter(id -> !id.isEmpty())
                .forEach(id -> {
                    byte[] score = bytes(Objects.toString(scores.get(id), ""));
                    byte[] record = records.getOrDefault(id, new byte[0]);
                    Entry entry = StoredEntry.read(record, score, 0).entry();
                    entries.put(id, entry);
                    Placement placement = Placement.of(entry);
                    expect(
                            "The score of " + id,
                            scores.get(id),
                            placement == null ? null : Scores.of(placement.band(), placement.time()));
                    if (entry.lease() == null) {
                        expect(
                                "The kind of " + id,
                                record.length == 0 ? 0 : (int) record[0],
                                RecordKind.of(entry).code());
                    }
                    Optional.ofNullable(QueuePlace.of(entry)).ifPresent(place -> groups.add(hex(bytes(place.group()))));
                    IndexMembers.of(entry, bytes(id)).forEach(member -> index.add(hex(member)));
                    Attachments.of(entry)
                            .keySet()
                            .forEach(name -> attachments.add(hex(Attachments.field(bytes(id), name))));
                });
        expect("The index", inHex(redis.zrange(bytes(prefix + "index"), 0, -1)), index);
        Set<String> storedGroups = inHex(redis.zrange(bytes(prefix + "groups"), 0, -1));
        storedGroups.remove("ff"); // It stands in the rotation for what has no group.
        expect("The groups", storedGroups, groups);
        expect("The attachments", inHex(redis.hkeys(bytes(prefix + "attachments"))), attachments);
    }

    private void expect(String what, Object found, Object wanted) {
        if (!Objects.equals(found, wanted)) {
            differences.add(what + ": found " + found + ", wanted " + wanted);
        }
    }

    private static Set<String> inHex(List<byte[]> all) {
        return all.stream().map(StoredEntries::hex).collect(Collectors.toCollection(TreeSet::new));
    }

    private static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
