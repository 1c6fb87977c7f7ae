package io.github.sessiontimer.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** A child JVM on this JVM's classpath. Its standard output and error are read as one stream of lines. */
public final class JavaProcess implements AutoCloseable {

    private final ChildProcess child;
    private final List<String> lines = new ArrayList<>();
    private final Thread reader;

    private JavaProcess(ProcessBuilder command, @Nullable Consumer<String> listener) {
        child = new ChildProcess(command.redirectErrorStream(true));
        reader = new Thread(() -> read(listener != null ? listener : this::keep), "output-of-" + pid());
        reader.setDaemon(true);
        reader.start();
    }

    public static Builder of(Class<?> mainClass) {
        return new Builder(List.of(mainClass.getName()));
    }

    /** Runs this jar, on its own classpath. */
    public static Builder ofJar(Path jar) {
        return new Builder(List.of("-jar", jar.toString()));
    }

    public long pid() {
        return child.process().pid();
    }

    public boolean isAlive() {
        return child.process().isAlive();
    }

    /** The output so far. */
    public List<String> lines() {
        synchronized (lines) {
            return List.copyOf(lines);
        }
    }

    /** Returns the first line that contains this text, waiting for it if need be. */
    public String awaitLine(String text) {
        Predicate<String> wanted = line -> line.contains(text);
        try {
            Wait.until(text, () -> !reader.isAlive() || first(wanted).isPresent());
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("No line with '" + text + "' in time. " + this, e);
        }
        return first(wanted).orElseThrow(() -> new AssertionError("Ended without '" + text + "'. " + this));
    }

    /** Writes a line to the process's standard input. */
    public synchronized void send(String line) {
        try {
            child.process().getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            child.process().getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL, and waits for the end and the last line. */
    public void kill() {
        child.kill();
        awaitExit();
    }

    /** Sends SIGTERM, and does not wait. */
    public void terminate() {
        child.terminate();
    }

    /** Sends SIGSTOP. */
    public void freeze() {
        child.freeze();
    }

    public void thaw() {
        child.thaw();
    }

    /** Waits for the end and the last line, and returns the exit status. */
    public int awaitExit() {
        int status = child.awaitExit();
        Wait.until("the output of " + pid() + " ends", () -> !reader.isAlive());
        return status;
    }

    @Override
    public void close() {
        kill();
    }

    @Override
    public String toString() {
        return "Process " + pid() + " wrote:\n" + String.join("\n", lines());
    }

    private Optional<String> first(Predicate<String> wanted) {
        return lines().stream().filter(wanted).findFirst();
    }

    private void keep(String line) {
        synchronized (lines) {
            lines.add(line);
        }
    }

    private void read(Consumer<String> listener) {
        try (BufferedReader output = child.process().inputReader(StandardCharsets.UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                listener.accept(line);
            }
        } catch (IOException e) {
            keep("The output broke off: " + e);
        }
    }

    /** Starts from options that make a JVM start quickly; later options override them. */
    public static final class Builder {

        private final List<String> program;
        private final List<String> options =
                new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"));
        private final List<String> arguments = new ArrayList<>();
        private final Map<String, String> environment = new HashMap<>();
        private @Nullable Consumer<String> listener;

        private Builder(List<String> program) {
            this.program = program;
        }

        public Builder jvmOptions(String... more) {
            options.addAll(List.of(more));
            return this;
        }

        /** Passes these as system properties, where Spring Boot finds them. */
        public Builder properties(Map<String, String> properties) {
            properties.forEach((key, value) -> options.add("-D" + key + "=" + value));
            return this;
        }

        public Builder arguments(String... more) {
            arguments.addAll(List.of(more));
            return this;
        }

        public Builder environment(Map<String, String> variables) {
            environment.putAll(variables);
            return this;
        }

        /** Hands each line to this listener instead of keeping it for {@code lines} and {@code awaitLine}. */
        public Builder onLine(Consumer<String> listener) {
            this.listener = listener;
            return this;
        }

        public JavaProcess start() {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(options);
            command.addAll(program);
            command.addAll(arguments);
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
            builder.environment().putAll(environment);
            return new JavaProcess(builder, listener);
        }
    }
}
