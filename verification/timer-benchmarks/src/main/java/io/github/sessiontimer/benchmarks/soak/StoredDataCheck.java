package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.testing.IndexAudit;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Looks into Redis once the last timer has been delivered. Each index must agree with its timers, which also means that
 * it has nothing of those that have ended, and every session's history must be gone.
 */
final class StoredDataCheck {

    private static final String FILE = "stored-data.txt";

    /** For history to run out, and for the indexes to be mended after a rollback. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

    private static final Duration PAUSE = Duration.ofSeconds(2);

    private StoredDataCheck() {}

    /** Waits until all is well, and otherwise leaves a line for each flaw in the directory. */
    static void run(RedisTopology redis, Path directory) throws IOException, InterruptedException {
        long givesUpAt = System.nanoTime() + LONGEST_WAIT.toNanos();
        List<String> flaws = findFlaws(redis);
        while (!flaws.isEmpty() && System.nanoTime() - givesUpAt < 0) {
            Thread.sleep(PAUSE.toMillis());
            flaws = findFlaws(redis);
        }
        Files.write(directory.resolve(FILE), flaws);
    }

    /** Adds what {@link #run} has left in the directory, if it ran. */
    static void addTo(CheckResult result, Path directory) throws IOException {
        if (Files.exists(directory.resolve(FILE))) {
            Files.readAllLines(directory.resolve(FILE)).forEach(flaw -> result.add(Finding.STORED_DATA, flaw));
        }
    }

    private static List<String> findFlaws(RedisTopology redis) {
        List<String> flaws = new ArrayList<>();
        for (RedisServer server : redis.servers()) {
            try {
                if (server.info("role").equals("master")) {
                    flaws.addAll(IndexAudit.differences(server.admin(), "soak"));
                    flaws.addAll(historiesIn(server.admin()));
                }
            } catch (RedisException e) {
                flaws.add("The server on port " + server.port() + " could not be read: " + e.getMessage());
            }
        }
        return flaws;
    }

    private static List<String> historiesIn(RedisCommands<String, String> redis) {
        List<String> left = new ArrayList<>();
        ScanArgs histories = ScanArgs.Builder.matches("?history *").limit(10_000);
        for (String key : redis.keys("session-timer:soak:*:records")) {
            ScanIterator.hscan(redis, key, histories)
                    .forEachRemaining(field -> left.add(key + " still has " + field.getKey()));
        }
        return left;
    }
}
