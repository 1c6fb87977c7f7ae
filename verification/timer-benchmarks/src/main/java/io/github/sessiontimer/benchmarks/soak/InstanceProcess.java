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

/** One JVM of {@link SoakApplication} or of the timer server, and what it last reported. Times are {@link System#nanoTime()}. */
final class InstanceProcess {

    final String name;
    final JavaProcess process;
    private final Path log;

    private volatile boolean ready;
    private volatile boolean done;
    private volatile long timers;
    private volatile long reportedAt = System.nanoTime();
    private volatile long busyAt = reportedAt;
    private volatile long troubledAt = reportedAt;

    InstanceProcess(String name, Path directory, JavaProcess.Builder program, Map<String, String> properties) {
        this.name = name;
        this.log = directory.resolve(name + ".log");
        this.process = program.jvmOptions("-XX:+UseSerialGC", "-Xms128m", "-Xmx256m", "-Xmn64m")
                // These shorten the start.
                .jvmOptions(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote",
                        "-Dspring.backgroundpreinitializer.ignore=true")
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

    /** Returns once it has carried this command out. */
    void ask(String command) {
        done = false;
        process.send(command);
        Fleet.await(name + " has done '" + command + "'", () -> isReady() && done);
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
        if (line.equals(SoakApplication.DONE)) {
            done = true;
        }
        // The server prints no status.
        if (line.contains("Started TimerServerApplication")) {
            ready = true;
        }
        try {
            Files.writeString(log, line + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
