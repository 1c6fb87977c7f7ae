package io.github.sessiontimer.benchmarks.systems;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.sessiontimer.benchmarks.subject.Pipeline;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The recipe's two commands on a bare socket, so that Redis sets the rate and no client does. It delivers nothing. */
public final class Ceiling implements Timers {

    private final Raw raw;

    private Ceiling() {
        try {
            raw = new Raw(new Socket(InetAddress.getLoopbackAddress(), Address.port()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) {
        Subject.serve(ledger -> new Ceiling());
    }

    @Override
    public boolean start(String sessionId) {
        return alone(raw.start(sessionId));
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return alone(raw.startAt(sessionId, deadline));
    }

    @Override
    public boolean stop(String sessionId) {
        return alone(raw.stop(sessionId));
    }

    private boolean alone(CompletionStage<?> call) {
        raw.flush();
        return raw.tookEffect(call.toCompletableFuture().join());
    }

    @Override
    public Optional<Pipeline> pipeline() {
        return Optional.of(raw);
    }

    @Override
    public void close() {
        try {
            raw.socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Commands leave as the buffer fills, so Redis works on the first while the rest are written. */
    private static final class Raw implements Pipeline {

        private static final String KEY = "timeouts";

        private final Socket socket;
        private final OutputStream requests;
        private final BufferedReader replies;
        private final List<CompletableFuture<String>> unanswered = new ArrayList<>();

        Raw(Socket socket) throws IOException {
            socket.setTcpNoDelay(true);
            this.socket = socket;
            this.requests = new BufferedOutputStream(socket.getOutputStream());
            this.replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        }

        @Override
        public CompletionStage<?> start(String sessionId) {
            return startAt(sessionId, Instant.now().plus(LONG_TIMEOUT));
        }

        @Override
        public CompletionStage<?> startAt(String sessionId, Instant deadline) {
            return send("ZADD", KEY, "NX", Long.toString(deadline.toEpochMilli()), sessionId);
        }

        @Override
        public CompletionStage<?> stop(String sessionId) {
            return send("ZREM", KEY, sessionId);
        }

        private CompletionStage<?> send(String... words) {
            StringBuilder command =
                    new StringBuilder(128).append('*').append(words.length).append("\r\n");
            for (String word : words) {
                command.append('$')
                        .append(word.length())
                        .append("\r\n")
                        .append(word)
                        .append("\r\n");
            }
            try {
                requests.write(command.toString().getBytes(US_ASCII));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            CompletableFuture<String> reply = new CompletableFuture<>();
            unanswered.add(reply);
            return reply;
        }

        @Override
        public void flush() {
            try {
                requests.flush();
                for (CompletableFuture<String> reply : unanswered) {
                    reply.complete(replies.readLine());
                }
                unanswered.clear();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public boolean tookEffect(Object reply) {
            return ":1".equals(reply);
        }
    }
}
