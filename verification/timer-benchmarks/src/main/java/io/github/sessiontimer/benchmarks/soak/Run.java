package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.Checker;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Verdict;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.History;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.Instance;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionTimeoutException;
import org.springframework.util.FileSystemUtils;

/** One scenario that has been run and checked. */
record Run(Scenario scenario, Verdict verdict, List<Recovery> recoveries, String redisVersion) {

    /** Empties the directory, and leaves the journals and logs in it. */
    static Run of(Scenario scenario, Dose dose, Path directory) throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(directory);
        Files.createDirectories(directory);
        String version;
        try (RedisTopology redis = scenario.topology().start(scenario.config());
                Fleet fleet = new Fleet(scenario, dose, redis, directory);
                Journal journal = new Journal(directory, "faults")) {
            version = redis.servers().get(0).info("redis_version");
            try {
                soak(scenario, dose, redis, fleet, journal);
            } finally {
                keepLogs(redis, directory);
            }
        }
        History history = History.read(directory);
        return new Run(scenario, Checker.check(history, Instance.LEASE), Recovery.of(history), version);
    }

    int faults() {
        return recoveries.size();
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

    private static void soak(Scenario scenario, Dose dose, RedisTopology redis, Fleet fleet, Journal journal)
            throws InterruptedException {
        fleet.start();
        // The first fault should find as many timers waiting, and as many handlers running, as any other.
        fleet.awaitTimers(dose.rate()
                * Instance.LONGEST_TIMEOUT.plus(Duration.ofSeconds(1)).toSeconds());
        Nemesis nemesis = new Nemesis(
                fleet,
                redis,
                scenario.faults(),
                dose.seed() * 31 + scenario.topology().label.hashCode());
        nemesis.awaitCalm();
        for (int n = 1; n <= dose.faults() && !scenario.faults().isEmpty(); n++) {
            Fault fault = nemesis.strike();
            journal.fault(fault);
            System.err.printf(
                    "%s, fault %d of %d: %s (%s), %.1f s; %,d timers so far%n",
                    scenario.label(),
                    n,
                    dose.faults(),
                    fault.kind().label(),
                    fault.target(),
                    (Journal.now() - fault.beganAt()) / 1e6,
                    fleet.timers());
        }
        fleet.awaitTimers(dose.timers());
        try {
            fleet.drain();
        } catch (ConditionTimeoutException e) {
            System.err.println("Delivery has not come to an end. The timers that are still waiting count as lost.");
        }
    }
}
