package io.github.sessiontimer.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.concurrent.TimeUnit;

/** A process that takes signals and never outlives this JVM, even if the JVM is killed. */
final class ChildProcess {

    // The read returns when this JVM's end of the pipe closes, which the kernel does however the JVM ends.
    private static final String WATCHDOG = "trap '' HUP INT TERM; read -r line; kill -KILL \"$0\"";

    private final Process process;

    ChildProcess(ProcessBuilder builder) {
        process = start(builder);
        Process watchdog = start(shell(WATCHDOG));
        var unused = process.onExit().thenRun(() -> watchdog.toHandle().destroyForcibly());
    }

    Process process() {
        return process;
    }

    /** Signals go through the handle: {@link Process#destroy} would also close the output before it has been read. */
    void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    void terminate() {
        process.toHandle().destroy();
    }

    void freeze() {
        signal("STOP");
    }

    void thaw() {
        signal("CONT");
    }

    int awaitExit() {
        return awaitExit(process);
    }

    void signal(String name) {
        if (!process.isAlive() || awaitExit(start(shell("kill -" + name + " \"$0\""))) != 0) {
            throw new IllegalStateException("Cannot send SIG" + name + ": process " + process.pid() + " has ended");
        }
    }

    private ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script, Long.toString(process.pid()))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int awaitExit(Process process) {
        try {
            if (!process.waitFor(Wait.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException("Process " + process.pid() + " still runs after " + Wait.LIMIT);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for process " + process.pid(), e);
        }
    }
}
