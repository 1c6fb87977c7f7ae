package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** Runs one setup on a Redis and instances of its own. It judges nothing. */
final class SoakRunner {

    private SoakRunner() {}

    /** Empties the directory, and leaves the history, the logs and a {@link RunRecord} in it. */
    static void run(String command, SoakSetup setup, RunSize size, Path directory)
            throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(directory);
        Files.createDirectories(directory);
        long beganAt = System.currentTimeMillis();
        String redisVersion = "unknown";
        String brokeOffWith = null;
        try (RedisTopology redis = setup.layout().start(setup.config(), setup.phase().timing);
                Journal journal = new Journal(directory, "faults");
                Fleet fleet = new Fleet(setup, size, redis, directory)) {
            redisVersion = redis.servers().get(0).info("redis_version");
            try {
                new FaultSchedule(setup, size, redis, fleet, journal).run();
                if (setup.bug() == null || setup.bug().expected == Finding.STORED_DATA) {
                    StoredDataCheck.run(redis, fleet, directory);
                }
            } finally {
                keepLogs(redis, directory);
            }
        } catch (RuntimeException e) {
            // The runs that are still to come do not depend on this one.
            e.printStackTrace(System.err);
            brokeOffWith = e.toString().lines().findFirst().orElseThrow();
        }
        new RunRecord(command, setup, size, machine(redisVersion), beganAt, System.currentTimeMillis(), brokeOffWith)
                .writeTo(directory);
    }

    private static String machine(String redisVersion) {
        return "Redis %s, Java %s, %d cores (%s %s)"
                .formatted(
                        redisVersion,
                        Runtime.version().feature(),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"));
    }

    private static void keepLogs(RedisTopology redis, Path directory) throws IOException {
        for (RedisServer server : redis.servers()) {
            Files.writeString(directory.resolve("redis-" + server.port() + ".log"), server.log());
        }
        if (redis instanceof RedisSentinel group) {
            for (RedisServer sentinel : group.sentinels()) {
                Files.writeString(directory.resolve("sentinel-" + sentinel.port() + ".log"), sentinel.log());
            }
        }
    }
}
