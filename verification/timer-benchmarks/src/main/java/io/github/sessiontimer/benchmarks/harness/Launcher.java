package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.systems.ChatDesk;
import io.github.sessiontimer.benchmarks.systems.DeskRecipe;
import io.github.sessiontimer.benchmarks.systems.DeskRqueue;
import io.github.sessiontimer.benchmarks.systems.DeskScript;
import io.github.sessiontimer.benchmarks.systems.ExpiringKeys;
import io.github.sessiontimer.benchmarks.systems.GroupedDesk;
import io.github.sessiontimer.benchmarks.systems.Recipe;
import io.github.sessiontimer.benchmarks.systems.RedissonQueue;
import io.github.sessiontimer.benchmarks.systems.Rqueue;
import io.github.sessiontimer.benchmarks.systems.Starter;
import io.github.sessiontimer.benchmarks.systems.TenantDesk;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts a system's process on its own classpath. Every JVM gets the same heap, and the JDK's own JIT and collector. */
record Launcher(RunSettings settings, Contender contender, Setup setup, RedisSite redis) {

    private static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");
    private static final String LIBRARY = "timer-spring-boot-autoconfigure";

    SubjectProcess launch(String... flags) {
        boolean desk = setup.workload() == Setup.Workload.DESK;
        Class<?> sessionTimer = switch (setup.workload()) {
            case PLAIN, NUMBERED, STAGED, SLOW, SLA, BACKDATED -> Starter.class;
            case DESK -> ChatDesk.class;
            case TENANTS -> TenantDesk.class;
            case GROUPED_DESK -> GroupedDesk.class;
        };
        return switch (contender) {
            case STARTER -> java(ownClasspath(), sessionTimer, flags);
            case RELEASE -> java(releaseClasspath(), sessionTimer, flags);
            case RECIPE -> java(ownClasspath(), desk ? DeskRecipe.class : Recipe.class, flags);
            case SCRIPT -> java(ownClasspath(), DeskScript.class, flags);
            case EXPIRING_KEYS -> java(ownClasspath(), ExpiringKeys.class, flags);
            case REDISSON -> java(peerClasspath("redisson"), RedissonQueue.class, flags);
            case RQUEUE -> java(peerClasspath("rqueue"), desk ? DeskRqueue.class : Rqueue.class, flags);
            case DB_SCHEDULER -> throw new IllegalArgumentException("OutboxRunner starts db-scheduler");
            case RESTATE, TEMPORAL -> throw new IllegalArgumentException("ServerRunner starts " + contender);
            case BULLMQ ->
                start(List.of(
                        "node",
                        settings.module().resolve("peers/bullmq/subject.js").toString(),
                        Integer.toString(redis.port()),
                        desk ? "desk" : "plain",
                        Integer.toString(
                                setup.workload() == Setup.Workload.SLOW ? NeighbourMeasurements.HANDLER_MILLIS : 0)));
        };
    }

    /** How the command of every measured JVM begins. */
    static List<String> jvm(RunSettings settings, Path recording) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        if (settings.flightRecorder()) {
            command.add("-XX:StartFlightRecording=settings=profile,filename=" + recording);
            command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        return command;
    }

    private SubjectProcess java(String classpath, Class<?> main, String... flags) {
        List<String> command = jvm(settings, outputFile(".jfr"));
        redis.properties().forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.add("-D" + Starter.TIMERS_PROPERTY + "=" + setup.timers());
        command.add("-D" + Starter.NUMBERED_PROPERTY + "=" + setup.isNumbered());
        command.add("-D" + Starter.STAGED_PROPERTY + "=" + (setup.workload() == Setup.Workload.STAGED));
        if (setup.workload() == Setup.Workload.SLOW) {
            command.add("-D" + Starter.HANDLER_MILLIS_PROPERTY + "=" + NeighbourMeasurements.HANDLER_MILLIS);
        }
        command.add("-D" + Starter.SLA_PROPERTY + "=" + setup.isSla());
        command.add("-D" + Starter.BACKDATED_PROPERTY + "=" + (setup.workload() == Setup.Workload.BACKDATED));
        if (setup.shards() > 1) {
            command.add("-Dsession-timer.shards=" + setup.shards());
        }
        command.addAll(List.of(flags));
        command.addAll(settings.jvmFlags());
        command.addAll(List.of("-cp", classpath, main.getName()));
        return start(command);
    }

    private SubjectProcess start(List<String> command) {
        return new SubjectProcess(command, outputFile(".log"));
    }

    private Path outputFile(String extension) {
        return settings.output().resolve(contender + "-" + setup + extension);
    }

    private static String ownClasspath() {
        return System.getProperty("java.class.path");
    }

    /** The same, with the release's jar in place of this build's library. */
    private static String releaseClasspath() {
        String jars = System.getenv("RELEASE_JARS");
        if (jars == null) {
            throw new IllegalStateException("RELEASE_JARS is not set. Run this program through scripts/bench.");
        }
        Stream<String> others =
                Arrays.stream(ownClasspath().split(File.pathSeparator)).filter(entry -> !entry.contains(LIBRARY));
        return Stream.concat(Stream.of(Path.of(jars, LIBRARY + ".jar").toString()), others)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private String peerClasspath(String peer) {
        Path file = settings.module().resolve("peers").resolve(peer).resolve("target/classpath");
        try {
            return settings.module().resolve("target/classes")
                    + File.pathSeparator
                    + Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ". Run scripts/bench without --no-build.", e);
        }
    }
}
