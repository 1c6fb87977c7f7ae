package io.github.sessiontimer.internal.store.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The primary that the sentinels name. One sentinel is asked four times a second; after any failure, the next one is.
 *
 * <p>Lettuce asks only when it connects. After a manual failover it would stay with the old primary, which takes writes
 * for ten seconds more and then throws them away.
 */
final class SentinelTopology implements Topology {

    private static final Duration ASK_INTERVAL = Duration.ofMillis(250);

    private final Connector connector;
    private final Scheduler scheduler;
    private final RedisURI template;
    private final String name;
    private final List<Node> sentinels;
    private final AtomicReference<@Nullable Node> primary = new AtomicReference<>();

    private volatile boolean doubted;
    private @Nullable CompletableFuture<Node> lookup;
    private int turn;

    SentinelTopology(Connector connector, Scheduler scheduler, RedisURI uri) {
        this.connector = connector;
        this.scheduler = scheduler;
        this.template = uri;
        this.name = Objects.requireNonNull(uri.getSentinelMasterId());
        this.sentinels = uri.getSentinels().stream()
                .map(sentinel -> new Node(connector, sentinel))
                .toList();
    }

    @Override
    public CompletableFuture<Node> primaryOf(int slot) {
        Node known = primary.get();
        if (connector.isStopped()) {
            // The regular lookups rest while the application is stopped, so each call makes its own.
            return lookUp().exceptionallyCompose(failure ->
                    known != null ? CompletableFuture.completedFuture(known) : CompletableFuture.failedFuture(failure));
        }
        return known != null ? CompletableFuture.completedFuture(known) : latestLookup();
    }

    @Override
    public void suspect(Node node) {
        doubted = true;
    }

    private synchronized CompletableFuture<Node> latestLookup() {
        if (lookup == null) {
            keepLookingUp();
        }
        return Objects.requireNonNull(lookup);
    }

    private synchronized void keepLookingUp() {
        lookup = lookUp().whenComplete((found, failure) ->
                scheduler.after(ASK_INTERVAL, () -> connector.whenStarted(this::keepLookingUp)));
    }

    private synchronized CompletableFuture<Node> lookUp() {
        if (doubted) {
            doubted = false;
            turn = (turn + 1) % sentinels.size();
        }
        List<Node> asked = primary.get() == null ? sentinels : List.of(sentinels.get(turn));
        return Topology.firstAnswer(asked, this::ask).handle((address, failure) -> {
            if (failure == null) {
                return adopt(address);
            }
            doubted = true;
            SessionTimerException cause = Failures.ofCommand(failure);
            throw new TimerStoreUnavailableException(
                    "No sentinel names the primary '" + name + "'. " + cause.getMessage(), false, cause);
        });
    }

    private CompletableFuture<RedisURI> ask(Node sentinel) {
        CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE)
                .add("GET-MASTER-ADDR-BY-NAME")
                .add(name.getBytes(UTF_8));
        return sentinel.ask(redis ->
                        redis.dispatch(CommandType.SENTINEL, new ValueListOutput<>(ByteArrayCodec.INSTANCE), arguments))
                .thenApply(address -> {
                    if (address.size() < 2) {
                        throw new SessionTimerException("The one at " + sentinel
                                + " monitors none of that name. Check spring.data.redis.sentinel.master.");
                    }
                    return RedisURI.builder(template)
                            .withHost(new String(address.get(0), UTF_8))
                            .withPort(Integer.parseInt(new String(address.get(1), UTF_8)))
                            .build();
                });
    }

    private Node adopt(RedisURI address) {
        Node former = primary.get();
        if (former != null
                && former.uri().getHost().equals(address.getHost())
                && former.uri().getPort() == address.getPort()) {
            return former;
        }
        Node current = new Node(connector, address);
        if (!primary.compareAndSet(former, current)) {
            return adopt(address);
        }
        if (former != null) {
            former.retire();
        }
        return current;
    }
}
