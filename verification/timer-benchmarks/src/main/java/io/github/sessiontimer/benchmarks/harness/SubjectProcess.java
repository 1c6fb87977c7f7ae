package io.github.sessiontimer.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.Request.Question;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The harness's end of a subject. One that does not answer in time is killed, which bounds every run. */
final class SubjectProcess implements AutoCloseable {

    private static final Duration ANSWER_LIMIT = Duration.ofMinutes(3);
    private static final Duration EXIT_LIMIT = Duration.ofSeconds(20);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final BufferedWriter requests;
    private final BufferedReader replies;
    private final Path log;

    SubjectProcess(List<String> command, Path log) {
        this.log = log;
        try {
            process = new ProcessBuilder(command)
                    .redirectError(Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + command.get(0) + ": " + e.getMessage(), e);
        }
        requests = process.outputWriter(UTF_8);
        replies = process.inputReader(UTF_8);
    }

    <T> T ask(Object request, Class<T> replyType) {
        CompletableFuture<Void> answered = new CompletableFuture<>();
        var unused = answered.orTimeout(ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(late -> {
                    process.toHandle().destroyForcibly();
                    return null;
                });
        try {
            requests.write(JSON.writeValueAsString(request) + "\n");
            requests.flush();
            JsonNode answer = JSON.readTree(nextReply());
            if (answer.has("error")) {
                throw new IllegalStateException(answer.get("error").asText() + "; see " + log.getFileName());
            }
            return JSON.treeToValue(answer.get("reply"), replyType);
        } catch (IOException e) {
            String cause = answered.isDone() ? "was killed after " + ANSWER_LIMIT.toSeconds() + " s" : "ended";
            throw new IllegalStateException(
                    "The process " + cause + " without answering " + request + "; see " + log.getFileName(), e);
        } finally {
            answered.complete(null);
        }
    }

    long ask(Question question) {
        return ask(new Request.Ask(question), Long.class);
    }

    List<HandlerCall> drainDeliveries() {
        return List.of(ask(new Request.Ask(Question.DELIVERIES), HandlerCall[].class));
    }

    /** The processor time used so far. */
    double cpuSeconds() {
        return CpuWatch.seconds(process.toHandle());
    }

    double cpuSecondsOfChildren() {
        return process.descendants().mapToDouble(CpuWatch::seconds).sum();
    }

    /** What the JVM itself prints, as flags such as -Xlog make it do, is passed on. */
    private String nextReply() throws IOException {
        for (String line = replies.readLine(); line != null; line = replies.readLine()) {
            if (line.startsWith("{\"")) {
                return line;
            }
            System.out.println(line);
        }
        throw new IOException("End of output");
    }

    void kill() {
        process.destroyForcibly();
    }

    @Override
    public void close() {
        try {
            requests.close();
            if (process.waitFor(EXIT_LIMIT.toSeconds(), TimeUnit.SECONDS) && process.exitValue() != 0) {
                throw new IllegalStateException(
                        "The process ended with status " + process.exitValue() + "; see " + log.getFileName());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The process had ended; see " + log.getFileName(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.destroyForcibly();
        }
    }
}
