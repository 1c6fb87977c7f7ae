package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.testing.RedisServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** Runs the scenarios of {@code --server}. Each system is alone on the machine, and one process of it serves them all. */
record ServerRunner(RunSettings settings, String run, Consumer<RoundResult> outcomes) {

    void run(List<BenchScenario> scenarios, List<Contender> named, @Nullable Integer rounds) {
        if (scenarios.isEmpty()) {
            return;
        }
        BenchScenario first = scenarios.get(0);
        int count = rounds == null ? first.defaultRounds() : rounds;
        for (Contender contender : Contender.values()) {
            if (contender.canRun(first) && (named.isEmpty() || named.contains(contender))) {
                List<Rounds> each = scenarios.stream()
                        .map(scenario -> new Rounds(run, scenario, contender, count, outcomes))
                        .toList();
                each.get(0).attempt(() -> run(contender, each));
            }
        }
    }

    private void run(Contender contender, List<Rounds> scenarios) {
        Path data = settings.output().resolve(contender + "-data");
        FileSystemUtils.deleteRecursively(data.toFile());
        try (RedisServer redis = contender == Contender.STARTER ? RedisServer.start(RedisServer.DURABLE) : null;
                SubjectProcess subject = new SubjectProcess(
                        command(contender, data, redis), settings.output().resolve(contender + "-server.log"))) {
            ServerMeasurements measurements = new ServerMeasurements(contender, subject, redis, settings.sizes());
            measurements.warmUp();
            scenarios.forEach(rounds -> rounds.attempt(() -> measurements.take(rounds)));
            // Last, as what a peer has queued keeps it busy for long.
            scenarios.stream()
                    .filter(rounds -> rounds.scenario() == BenchScenario.SERVER_MESSAGES && redis == null)
                    .forEach(rounds -> rounds.report(1, List.of(measurements.queuedMessages())));
        } finally {
            FileSystemUtils.deleteRecursively(data.toFile());
        }
    }

    private List<String> command(Contender contender, Path data, @Nullable RedisServer redis) {
        Path subject = settings.module().resolve("peers/servers/subject.js");
        List<String> command =
                new ArrayList<>(List.of("node", subject.toString(), contender.toString(), data.toString()));
        if (redis != null) {
            command.addAll(Launcher.jvm(settings, settings.output().resolve(contender + "-server.jfr")));
            redis.properties().forEach((key, value) -> command.add("-D" + key + "=" + value));
            command.addAll(settings.jvmFlags());
            Path jar = settings.module().resolve("../../timer-server/target/timer-server.jar");
            command.addAll(List.of("-jar", jar.normalize().toString()));
        }
        return command;
    }
}
