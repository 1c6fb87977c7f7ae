package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.Pipeline;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ZAddArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The recipe's two commands through Lettuce's own API, flushed by hand. It delivers nothing. */
public final class Ceiling implements Timers {

    private final RedisClient client = RedisClient.create(Address.uri());
    private final Raw raw = new Raw(client.connect());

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
        client.shutdown();
    }

    private static final class Raw implements Pipeline {

        private static final String KEY = "timeouts";
        private static final ZAddArgs NX = ZAddArgs.Builder.nx();

        private final StatefulRedisConnection<String, String> connection;
        private final RedisAsyncCommands<String, String> redis;

        Raw(StatefulRedisConnection<String, String> connection) {
            this.connection = connection;
            this.redis = connection.async();
            connection.setAutoFlushCommands(false);
        }

        @Override
        public CompletionStage<?> start(String sessionId) {
            return redis.zadd(KEY, NX, (double) (System.currentTimeMillis() + LONG_TIMEOUT.toMillis()), sessionId);
        }

        @Override
        public CompletionStage<?> startAt(String sessionId, Instant deadline) {
            return redis.zadd(KEY, NX, (double) deadline.toEpochMilli(), sessionId);
        }

        @Override
        public CompletionStage<?> stop(String sessionId) {
            return redis.zrem(KEY, sessionId);
        }

        @Override
        public void flush() {
            connection.flushCommands();
        }

        @Override
        public boolean tookEffect(Object reply) {
            return reply.equals(1L);
        }
    }
}
