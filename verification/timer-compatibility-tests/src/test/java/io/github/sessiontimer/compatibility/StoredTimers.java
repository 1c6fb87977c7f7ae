package io.github.sessiontimer.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RestoreArgs;
import io.lettuce.core.ScoredValue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the keys that docs/storage.md describes, to show that a test has reached the state that it is about. */
record StoredTimers(RedisServer redis) {

    private static final String NAMESPACE = "shared";
    private static final String PREFIX = "session-timer:" + NAMESPACE + ":{0-552}:";

    /** Works the event id out by the documented formula. */
    static String eventIdOf(Heard event) {
        long deadline = ChronoUnit.MICROS.between(Instant.EPOCH, event.dueAt());
        String text = "%s:%s:%s:%s:%s:%s"
                .formatted(NAMESPACE.length(), NAMESPACE, event.timer(), event.stage(), deadline, event.sessionId());
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    /** Returns the members of one of a timer's sorted sets in their order, without the placeholder. */
    List<String> members(String timer, String kind) {
        return withoutPlaceholder(redis.admin().zrange(key(timer, kind), 0, -1));
    }

    /** Returns whether the timer has nothing that waits or is being delivered. */
    boolean isDrained(String timer) {
        // In this order, since a plain timer moves from the first to the second and never back.
        return Stream.of("due", "leases").allMatch(kind -> redis.admin().zcard(key(timer, kind)) == 1);
    }

    /** Returns whatever the timer's keys hold besides their placeholders. */
    List<String> leftovers(String timer) {
        return Stream.concat(
                        Stream.of("due", "leases", "queue", "dead", "ended").map(kind -> members(timer, kind)),
                        Stream.of("records", "payloads")
                                .map(kind -> withoutPlaceholder(redis.admin().hkeys(key(timer, kind)))))
                .flatMap(List::stream)
                .toList();
    }

    boolean hasRuns(String timer) {
        return redis.admin().hexists(PREFIX + "meta", timer + ":runs");
    }

    /** Returns the end of the lease of each session that is in a run. */
    Map<String, Instant> inRuns(String timer) {
        Map<String, Instant> leaseEnds = new HashMap<>();
        String runs = redis.admin().hget(PREFIX + "meta", timer + ":runs");
        Iterator<String> due = members(timer, "due").iterator();
        for (String run : runs == null ? new String[0] : runs.split(",", -1)) {
            String[] fields = run.split(" ", -1);
            for (int i = 0; i < Integer.parseInt(fields[1]); i++) {
                leaseEnds.put(due.next(), instant(Long.parseLong(fields[3])));
            }
        }
        return leaseEnds;
    }

    /** Returns the end of the lease of each session that is claimed, in a run or under a lease of its own. */
    Map<String, Instant> claimed(String timer) {
        Map<String, Instant> leaseEnds = inRuns(timer);
        leaseEnds.putAll(times(timer, "leases"));
        return leaseEnds;
    }

    /** Returns the scores in one of a timer's sorted sets, by member. */
    Map<String, Instant> times(String timer, String kind) {
        return redis.admin().zrangeWithScores(key(timer, kind), 0, -1).stream()
                .filter(member -> !member.getValue().isEmpty())
                .collect(Collectors.toMap(ScoredValue::getValue, member -> instant((long) member.getScore())));
    }

    /** Returns what puts the shard's keys back as they are now, in one step. */
    Runnable snapshot() {
        var admin = redis.admin();
        Map<String, byte[]> dumps = new HashMap<>();
        admin.keys("session-timer:*").forEach(key -> dumps.put(key, admin.dump(key)));
        return () -> {
            admin.multi();
            dumps.forEach((key, dump) -> admin.restore(key, dump, new RestoreArgs().replace()));
            admin.exec();
        };
    }

    private static String key(String timer, String kind) {
        return PREFIX + timer + ":" + kind;
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static List<String> withoutPlaceholder(List<String> members) {
        return members.stream().filter(member -> !member.isEmpty()).toList();
    }
}
