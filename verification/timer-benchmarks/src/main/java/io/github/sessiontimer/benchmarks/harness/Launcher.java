package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.systems.Address;
import io.github.sessiontimer.benchmarks.systems.Ceiling;
import io.github.sessiontimer.benchmarks.systems.ChatDesk;
import io.github.sessiontimer.benchmarks.systems.ExpiringKeys;
import io.github.sessiontimer.benchmarks.systems.Recipe;
import io.github.sessiontimer.benchmarks.systems.RedissonQueue;
import io.github.sessiontimer.benchmarks.systems.Rqueue;
import io.github.sessiontimer.benchmarks.systems.Starter;
import io.github.sessiontimer.testing.RedisTopology;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a system's process on its own classpath. Every JVM gets the same heap, and the JDK's own JIT and collector. */
record Launcher(Settings settings, String name) {

    private static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

    SubjectProcess launch(Contender contender, RedisTopology redis) {
        return switch (contender) {
            case STARTER -> java(redis, ownClasspath(), Starter.class.getName());
            case CEILING -> java(redis, ownClasspath(), Ceiling.class.getName());
            case RECIPE_100MS -> java(redis, ownClasspath(), Recipe.class.getName(), "100");
            case RECIPE_10S -> java(redis, ownClasspath(), Recipe.class.getName(), "10000");
            case EXPIRING_KEYS -> java(redis, ownClasspath(), ExpiringKeys.class.getName());
            case REDISSON -> java(redis, peerClasspath("redisson"), RedissonQueue.class.getName());
            case RQUEUE -> java(redis, peerClasspath("rqueue"), Rqueue.class.getName());
            case BULLMQ ->
                start(List.of(
                        "node",
                        settings.module().resolve("peers/bullmq/subject.js").toString(),
                        port(redis)));
        };
    }

    SubjectProcess chatDesk(RedisTopology redis) {
        return java(redis, ownClasspath(), ChatDesk.class.getName());
    }

    SubjectProcess slowStarter(RedisTopology redis, int handlerMillis) {
        String flag = "-D" + Starter.HANDLER_MILLIS_PROPERTY + "=" + handlerMillis;
        return java(redis, ownClasspath(), flag, Starter.class.getName());
    }

    private SubjectProcess java(RedisTopology redis, String classpath, String... rest) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        if (settings.flightRecorder()) {
            Path recording = settings.output().resolve(name + ".jfr");
            command.add("-XX:StartFlightRecording=settings=profile,filename=" + recording);
            command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        command.addAll(settings.jvmFlags());
        command.add("-D" + Address.PORT_PROPERTY + "=" + port(redis));
        redis.properties().forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.addAll(List.of("-cp", classpath));
        command.addAll(List.of(rest));
        return start(command);
    }

    private SubjectProcess start(List<String> command) {
        return new SubjectProcess(command, settings.output().resolve(name + ".log"));
    }

    private static String port(RedisTopology redis) {
        return Integer.toString(redis.servers().get(0).port());
    }

    private static String ownClasspath() {
        return System.getProperty("java.class.path");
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
