package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.HintListener;
import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one subscription to the namespace's hints alive. A cluster passes each message to all its nodes, so any will do.
 */
final class HintSubscription {

    private static final Log log = LogFactory.getLog(RedisTimerStore.class);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

    /** A subscription that has gone silent looks like one with nothing to say, unless it is asked. */
    private static final Duration PING_INTERVAL = Duration.ofSeconds(4);

    private static final Pattern HINT = Pattern.compile("(\\S+) (\\d{1,4}) (\\d{1,15})");

    private final Connector connector;
    private final Scheduler scheduler;
    private final Supplier<CompletableFuture<Node>> anyNode;
    private final String channel;
    private final AtomicBoolean warned = new AtomicBoolean();

    private volatile @Nullable HintListener listener;
    private volatile boolean closed;

    HintSubscription(
            Connector connector, Scheduler scheduler, Supplier<CompletableFuture<Node>> anyNode, String channel) {
        this.connector = connector;
        this.scheduler = scheduler;
        this.anyNode = anyNode;
        this.channel = channel;
    }

    synchronized void listen(HintListener newListener) {
        boolean first = listener == null;
        listener = newListener;
        if (first) {
            connect();
        }
    }

    void close() {
        closed = true;
    }

    private void connect() {
        if (closed) {
            return;
        }
        var unused = anyNode.get()
                .thenCompose(node ->
                        connector.connectPubSub(node.uri()).thenAccept(connection -> subscribe(node, connection)))
                .whenComplete((connected, failure) -> {
                    if (failure != null) {
                        scheduler.after(RETRY_PAUSE, this::connect);
                    }
                });
    }

    private void subscribe(Node node, StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] from, byte[] message) {
                Matcher hint = HINT.matcher(new String(message, UTF_8));
                if (hint.matches()) {
                    listener().dueIn(hint.group(1), Integer.parseInt(hint.group(2)), Long.parseLong(hint.group(3)));
                }
            }
        });
        keepIf(
                node,
                connection,
                connection
                        .async()
                        .subscribe(channel.getBytes(UTF_8))
                        .thenRun(() -> listener().missedHints()));
    }

    private void keepIf(
            Node node, StatefulRedisPubSubConnection<byte[], byte[]> connection, CompletionStage<?> answer) {
        var unusedAnswer = answer.whenComplete((answered, failure) -> {
            if (closed) {
                return;
            }
            if (failure == null && !node.isRetired()) {
                scheduler.after(
                        PING_INTERVAL,
                        () -> keepIf(node, connection, connection.async().ping()));
                return;
            }
            String error = failure == null ? "" : Failures.errorReply(failure);
            boolean denied = error.contains("NOPERM");
            if (denied && !warned.getAndSet(true)) {
                log.warn("Cannot listen on " + channel + ", so a short timer may fire up to session-timer.poll-interval"
                        + " late. Grant +subscribe, +ping and &session-timer:*. Redis said: " + error);
            }
            var unused = connection.closeAsync();
            scheduler.after(error.isEmpty() ? Duration.ZERO : PING_INTERVAL, this::connect);
        });
    }

    private HintListener listener() {
        return Objects.requireNonNull(listener);
    }
}
