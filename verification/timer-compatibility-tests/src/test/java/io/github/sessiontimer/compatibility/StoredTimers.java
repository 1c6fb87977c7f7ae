package io.github.sessiontimer.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Map;
import java.util.UUID;

/** Reads the keys of format 1 on all shards, to show that a test has reached the state that it is about. */
record StoredTimers(RedisTopology redis) {

    private static final String NAMESPACE = "shared";

    /** Works the event id out by the documented formula. */
    static String eventIdOf(Heard event) {
        long deadline = ChronoUnit.MICROS.between(Instant.EPOCH, event.dueAt());
        String text = "%s:%s:%s:%s:%s:%s"
                .formatted(NAMESPACE.length(), NAMESPACE, event.timer(), event.stage(), deadline, event.sessionId());
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    /** Returns the shards' keys whose names, after the tag, fit the pattern, each with its server. */
    Map<String, RedisServer> keys(String pattern) {
        Map<String, RedisServer> keys = new HashMap<>();
        for (RedisServer server : redis.primaries()) {
            server.admin()
                    .keys("session-timer:" + NAMESPACE + ":{*-*}:" + pattern)
                    .forEach(key -> keys.put(key, server));
        }
        return keys;
    }

    /** Returns the scores in such sorted sets by member, without the placeholder. */
    Map<String, Instant> times(String pattern) {
        Map<String, Instant> times = new HashMap<>();
        keys(pattern)
                .forEach((key, server) -> server.admin().zrangeWithScores(key, 0, -1).stream()
                        .filter(member -> !member.getValue().isEmpty())
                        .forEach(member -> times.put(member.getValue(), instant((long) member.getScore()))));
        return times;
    }

    /** Returns the end of the lease of each session that is in a run: a claim that has not been written out. */
    Map<String, Instant> inRuns(String timer) {
        Map<String, Instant> leaseEnds = new HashMap<>();
        keys("meta").forEach((meta, server) -> {
            String runs = server.admin().hget(meta, timer + ":runs");
            Iterator<String> due = server.admin()
                    .zrange(meta.replaceFirst("meta$", timer + ":due"), 0, -1)
                    .iterator();
            for (String run : runs == null ? new String[0] : runs.split(",", -1)) {
                String[] fields = run.split(" ", -1);
                for (int i = 0; i < Integer.parseInt(fields[1]); i++) {
                    leaseEnds.put(due.next(), instant(Long.parseLong(fields[3])));
                }
            }
        });
        return leaseEnds;
    }

    /** Returns the end of the lease of each session that is claimed, in a run or under a lease of its own. */
    Map<String, Instant> claimed(String timer) {
        Map<String, Instant> leaseEnds = inRuns(timer);
        leaseEnds.putAll(times(timer + ":leases"));
        return leaseEnds;
    }

    /** Returns the bytes of every shard's key. */
    Map<String, String> dumps() {
        Map<String, String> dumps = new HashMap<>();
        keys("*")
                .forEach((key, server) ->
                        dumps.put(key, HexFormat.of().formatHex(server.admin().dump(key))));
        return dumps;
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
