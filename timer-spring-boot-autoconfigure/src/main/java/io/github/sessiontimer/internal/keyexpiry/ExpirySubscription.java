package io.github.sessiontimer.internal.keyexpiry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.connection.Primary;
import io.github.sessiontimer.internal.store.redis.script.Script;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One subscription to one primary's expiries.
 *
 * <p>Its beacons are keys that it lets expire there. Each begins a {@link Span} for every instance that listens, and
 * shows that the server is still a primary and still sends notifications, which needs no {@code CONFIG}.
 */
final class ExpirySubscription {

    private static final Script BEACON = new Script(ExpirySubscription.class, "beacon");
    private static final byte[] OWN_KEYS = "session-timer:".getBytes(UTF_8);
    private static final String BEACON_NAME = "beacon:";
    private static final int ID_LENGTH = 36;
    private static final Executor SHORTLY = CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS, Runnable::run);

    /** A busy server may miss one ping, and what it sends while a subscription is replaced is lost. */
    private static final int MAX_SILENCES = 3;

    private final RedisAccess redis;
    private final Prefixes prefixes;
    private final CompletableFuture<Primary.Subscription> subscription;

    private int slot = -1;
    private String beaconPrefix = "";
    private volatile String awaited = "";
    private volatile boolean heard;
    private volatile int silences;
    private volatile long caughtUpAt = System.nanoTime();

    /** Expiries before the first beacon have no name. Either another instance has heard them, or they are in a gap. */
    private @Nullable Span span;

    ExpirySubscription(RedisAccess redis, Primary primary, Prefixes prefixes) {
        this.redis = redis;
        this.prefixes = prefixes;
        this.subscription = primary.subscribe("__keyevent@" + redis.database() + "__:expired", this::expired);
    }

    /** Completes with whether a new beacon was heard, and with it all that expired before this call. */
    CompletableFuture<Boolean> probe(Primary primary) {
        if (slot != primary.slot()) {
            slot = primary.slot();
            beaconPrefix = redis.keyIn(slot, BEACON_NAME);
        }
        String beacon = beaconPrefix + UUID.randomUUID();
        heard = false;
        awaited = beacon;
        return subscription.thenCompose(open -> {
            CompletableFuture<Boolean> expired = letExpire(beacon, "set");
            // Also after a failure, as nothing else finds a subscription that has gone silent.
            return expired.exceptionally(failure -> false)
                    .thenCompose(tried -> catchUp(open))
                    .thenCombine(expired, (caughtUp, done) -> heard);
        });
    }

    private CompletableFuture<Boolean> letExpire(String beacon, String step) {
        return redis.run(BEACON, List.of(beacon), List.of(step.getBytes(UTF_8)))
                .thenComposeAsync(
                        reply -> reply.number(0) == 1
                                ? letExpire(beacon, "look")
                                : CompletableFuture.completedFuture(true),
                        SHORTLY);
    }

    private CompletableFuture<Boolean> catchUp(Primary.Subscription open) {
        long askedAt = System.nanoTime();
        return open.catchUp().thenApply(answer -> true).whenComplete((answered, failure) -> {
            int before = silences;
            silences = failure == null ? 0 : before + 1;
            if (failure == null) {
                caughtUpAt = askedAt;
            }
        });
    }

    boolean isSpent() {
        return subscription.isCompletedExceptionally()
                || (subscription.isDone() && !subscription.join().isOpen())
                || silences >= MAX_SILENCES;
    }

    void close() {
        var unused = subscription.thenAccept(Primary.Subscription::close);
    }

    private void expired(byte[] key) {
        if (Prefixes.startsWith(key, OWN_KEYS)) {
            ownKeyExpired(new String(key, UTF_8));
        } else if (span != null) {
            span.count++;
            prefixes.expired(key, span);
        }
    }

    /** A beacon of any namespace will do, as all subscribers hear it. */
    private void ownKeyExpired(String key) {
        int id = key.length() - ID_LENGTH;
        if (key.startsWith(BEACON_NAME, id - BEACON_NAME.length())) {
            span = new Span("expired " + key.substring(id), caughtUpAt);
            if (key.equals(awaited)) {
                heard = true;
            }
        }
    }
}
