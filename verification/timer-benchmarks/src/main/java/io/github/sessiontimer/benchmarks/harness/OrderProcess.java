package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.orders.JdbcClasspath;
import io.github.sessiontimer.benchmarks.orders.OrderBench;
import io.github.sessiontimer.testing.JavaProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The harness's end of an {@link OrderBench}. */
final class OrderProcess implements AutoCloseable {

    private static final Duration ANSWER_LIMIT = Duration.ofMinutes(3);

    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final Path log;
    private final JavaProcess process;

    OrderProcess(RunSettings settings, Contender contender, String... arguments) {
        log = settings.output().resolve(contender + "-orders.log");
        process = JavaProcess.of(OrderBench.class)
                .jvmOptions("-XX:TieredStopAtLevel=4", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                .jvmOptions(settings.jvmFlags().toArray(String[]::new))
                .environment(JdbcClasspath.environment(settings.module()))
                .arguments(arguments)
                .onLine(this::take)
                .start();
    }

    private void take(String line) {
        try {
            if (line.startsWith(OrderBench.ANSWER)) {
                answers.add(line.substring(OrderBench.ANSWER.length()));
            } else {
                Files.writeString(log, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    double[] ask(String request, long size) {
        process.send(request + " " + size);
        try {
            for (long second = 0; second < ANSWER_LIMIT.toSeconds() && process.isAlive(); second++) {
                String answer = answers.poll(1, TimeUnit.SECONDS);
                if (answer != null) {
                    return Arrays.stream(answer.split(" ", -1))
                            .mapToDouble(Double::parseDouble)
                            .toArray();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new IllegalStateException("The process did not answer '" + request + "'; see " + log.getFileName());
    }

    @Override
    public void close() {
        process.close();
    }
}
