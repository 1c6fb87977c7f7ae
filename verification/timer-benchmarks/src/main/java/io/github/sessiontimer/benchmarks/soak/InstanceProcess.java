package io.github.sessiontimer.benchmarks.soak;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.github.sessiontimer.benchmarks.soak.instance.InstanceStatus;
import io.github.sessiontimer.benchmarks.soak.instance.SoakApplication;
import io.github.sessiontimer.testing.JavaProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One {@link SoakApplication} JVM, and what it last reported. Times are {@link System#nanoTime()}. */
final class InstanceProcess {

    final String name;
    final JavaProcess process;
    private final Path log;

    private volatile boolean ready;
    private volatile long timers;
    private volatile long reportedAt = System.nanoTime();
    private volatile long busyAt = reportedAt;
    private volatile long troubledAt = reportedAt;

    InstanceProcess(String name, Path directory, String classpath, Map<String, String> properties) {
        this.name = name;
        this.log = directory.resolve(name + ".log");
        this.process = JavaProcess.of(SoakApplication.class)
                .jvmOptions("-XX:+UseSerialGC", "-Xms128m", "-Xmx256m", "-Xmn64m")
                // These shorten the start.
                .jvmOptions(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote",
                        "-Dspring.backgroundpreinitializer.ignore=true")
                .environment(Map.of("CLASSPATH", classpath))
                .properties(properties)
                .properties(Map.of("soak.name", name, "soak.directory", directory.toString()))
                .onLine(line -> InstanceStatus.parse(line).ifPresentOrElse(this::note, () -> log(line)))
                .start();
    }

    /** Throws if it has died, since only a fault may end an instance. */
    boolean isReady() {
        if (!process.isAlive()) {
            throw new IllegalStateException("Instance " + name + " ended by itself. See " + log);
        }
        return ready;
    }

    long timers() {
        return timers;
    }

    long idleNanos() {
        return reportedAt - busyAt;
    }

    long calmNanos() {
        return ready ? reportedAt - troubledAt : Long.MAX_VALUE;
    }

    private void note(InstanceStatus status) {
        long now = System.nanoTime();
        timers = status.timers();
        busyAt = status.busy() || !ready ? now : busyAt;
        troubledAt = status.troubled() ? now : troubledAt;
        reportedAt = now;
        ready = true;
    }

    private void log(String line) {
        try {
            Files.writeString(log, line + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
