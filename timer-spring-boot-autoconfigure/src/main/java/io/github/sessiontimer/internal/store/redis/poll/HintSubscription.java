package io.github.sessiontimer.internal.store.redis.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.redis.connection.ChannelSubscription;
import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one subscription to the namespace's hints alive, and warns once if Redis does not allow it. A cluster passes
 * each message to all its nodes, so any node will do.
 */
public final class HintSubscription {

    private static final Log log = LogFactory.getLog(HintSubscription.class);

    /** Keeps a server that drops each subscription at once from being asked in a tight loop. */
    private static final Duration PAUSE_AFTER_END = Duration.ofMillis(50);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(10);

    /** Only a ping tells a broken connection from a channel on which nothing is published. */
    private static final Duration PING_INTERVAL = Duration.ofSeconds(4);

    /** After so many failures in a row on a server that takes other connections, the cause is no outage. */
    private static final int FAILURES_BEFORE_WARNING = 5;

    private static final Pattern HINT = Pattern.compile("(\\S+) (\\d{1,4}) (\\d{1,15})");

    private final Connector connector;
    private final Scheduler scheduler;
    private final Supplier<CompletableFuture<Node>> anyNode;
    private final String channel;
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicBoolean warned = new AtomicBoolean();

    private volatile @Nullable HintListener listener;
    private volatile boolean closed;

    public HintSubscription(
            Connector connector, Scheduler scheduler, Supplier<CompletableFuture<Node>> anyNode, String channel) {
        this.connector = connector;
        this.scheduler = scheduler;
        this.anyNode = anyNode;
        this.channel = channel;
    }

    public synchronized void listen(HintListener newListener) {
        boolean first = listener == null;
        listener = newListener;
        if (first) {
            connector.whenStarted(this::subscribe);
        }
    }

    public void close() {
        closed = true;
    }

    private void subscribe() {
        if (closed) {
            return;
        }
        var unused = anyNode.get()
                .thenCompose(this::listenOn)
                .exceptionally(noNode -> PAUSE_AFTER_FAILURE)
                .thenAccept(pause -> scheduler.after(pause, () -> connector.whenStarted(this::subscribe)));
    }

    /** Completes when the subscription has failed or ended, with the pause before the next one. */
    private CompletableFuture<Duration> listenOn(Node node) {
        return node.subscribe(channel, this::onMessage)
                .thenCompose(subscription -> {
                    failures.set(0);
                    listener().missedHints();
                    CompletableFuture<Duration> over = subscription.ended().thenApply(ended -> PAUSE_AFTER_END);
                    pingUntil(over, node, subscription);
                    return over.whenComplete((pause, failure) -> subscription.close());
                })
                .exceptionally(failure -> pauseAfter(Failures.ofCommand(failure), node));
    }

    private void pingUntil(CompletableFuture<Duration> over, Node node, ChannelSubscription subscription) {
        scheduler.after(PING_INTERVAL, () -> {
            if (closed || over.isDone() || node.isRetired()) {
                over.complete(PAUSE_AFTER_END);
                return;
            }
            var unused = subscription.catchUp().whenComplete((answer, failure) -> {
                if (failure == null) {
                    pingUntil(over, node, subscription);
                } else {
                    over.completeExceptionally(failure);
                }
            });
        });
    }

    private Duration pauseAfter(SessionTimerException failure, Node node) {
        boolean refused = !(failure instanceof TimerStoreUnavailableException);
        int inARow = failures.updateAndGet(before -> node.isConnected() ? before + 1 : 0);
        if ((refused || inARow >= FAILURES_BEFORE_WARNING) && !closed && !warned.getAndSet(true)) {
            String reason = Failures.errorReply(failure).startsWith("NOPERM")
                    ? "Grant +subscribe, +ping and &session-timer:*. Redis said: " + Failures.errorReply(failure)
                    : failure.getMessage();
            log.warn("Cannot listen on " + channel + ", so a short timer may fire up to session-timer.poll-interval"
                    + " late. " + reason);
        }
        return refused ? PAUSE_AFTER_REFUSAL : PAUSE_AFTER_FAILURE;
    }

    private void onMessage(byte[] message) {
        Matcher hint = HINT.matcher(new String(message, UTF_8));
        if (hint.matches()) {
            listener().dueIn(hint.group(1), Integer.parseInt(hint.group(2)), Long.parseLong(hint.group(3)));
        }
    }

    private HintListener listener() {
        return Objects.requireNonNull(listener);
    }
}
