package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.CheckSettings;
import io.github.sessiontimer.benchmarks.soak.check.Checker;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Tally;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.instance.SoakTimers;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** One setup that has been run and checked. */
record SoakRun(SoakSetup setup, CheckResult result, List<Recovery> recoveries, String redisVersion) {

    /**
     * Empties the directory, and leaves the journals and logs in it.
     *
     * @param tolerance how long a timeout may wait once no fault holds it back
     */
    static SoakRun of(SoakSetup setup, RunSize size, Duration tolerance, Path directory)
            throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(directory);
        Files.createDirectories(directory);
        Timing timing = setup.phase().timing;
        String version;
        try (RedisTopology redis = setup.layout().start(setup.config(), timing);
                Journal journal = new Journal(directory, "faults");
                Fleet fleet = new Fleet(setup, size, redis, directory, journal)) {
            version = redis.servers().get(0).info("redis_version");
            try {
                new FaultSchedule(setup, size, redis, fleet, journal).run();
            } finally {
                keepLogs(redis, directory);
            }
        }
        SoakHistory history = SoakHistory.read(directory);
        CheckSettings settings = new CheckSettings(timing.lease(), tolerance, SoakTimers.SECOND_STAGES);
        return new SoakRun(setup, Checker.check(history, settings), Recovery.of(history), version);
    }

    int faults() {
        return recoveries.stream().mapToInt(recovery -> recovery.kinds().size()).sum();
    }

    long timers() {
        return result.count(Tally.TIMERS);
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
