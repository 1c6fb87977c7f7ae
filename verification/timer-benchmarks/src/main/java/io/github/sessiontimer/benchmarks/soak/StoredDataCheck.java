package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.RedisContents;
import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.instance.SoakTimers;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks into Redis once the last timer has ended. When sequence numbers and histories have run out, nothing there may name
 * a session any more. It knows no key of the library, and nothing of its format.
 */
final class StoredDataCheck {

    private static final String FILE = "stored-data.txt";

    /** For sequence numbers and histories to run out. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

    private static final Duration PAUSE = Duration.ofSeconds(2);

    private StoredDataCheck() {}

    /** Waits until all is well, and otherwise leaves a line for each flaw in the directory. */
    static void run(RedisTopology redis, Fleet fleet, Path directory) throws IOException, InterruptedException {
        long givesUpAt = System.nanoTime() + LONGEST_WAIT.toNanos();
        List<String> flaws = findFlaws(redis);
        while (!flaws.isEmpty() && System.nanoTime() - givesUpAt < 0) {
            fleet.endAllTimers();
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
                    flaws.addAll(sessionsIn(server.admin()));
                }
            } catch (RedisException e) {
                flaws.add("The server on port " + server.port() + " could not be read: " + e.getMessage());
            }
        }
        return flaws;
    }

    private static List<String> sessionsIn(RedisCommands<String, String> redis) {
        List<String> left = new ArrayList<>();
        RedisContents.namesByKey(redis)
                .forEach((key, names) -> Stream.concat(Stream.of(key), names.stream())
                        .filter(SoakTimers.SESSION_ID.asPredicate())
                        .forEach(name -> left.add(key + " still has " + name)));
        return left;
    }
}
