package io.github.sessiontimer.internal.keyexpiry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.connection.ChannelSubscription;
import io.github.sessiontimer.internal.store.redis.connection.Primary;
import io.github.sessiontimer.internal.store.redis.script.Script;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One subscription to the expiries of one primary.
 *
 * <p>It probes the primary with beacons, which are keys that it sets and lets expire there. Each beacon begins a {@link
 * BeaconSegment} in every instance that listens. Hearing it also shows, without {@code CONFIG}, that the server is
 * still a primary and still sends notifications.
 */
final class ExpirySubscription {

    private static final Script BEACON = Script.load(KeyExpiries.LUA, "beacon");
    private static final byte[] OWN_KEYS = "session-timer:".getBytes(UTF_8);
    private static final String BEACON_NAME = "beacon:";
    private static final int ID_LENGTH = 36;
    private static final Executor SHORTLY = CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS, Runnable::run);

    /**
     * One missed ping is not enough to replace the subscription: a busy server may miss one, and whatever it sends
     * during the replacement is lost.
     */
    private static final int MAX_MISSED_PINGS = 3;

    private final RedisAccess redis;
    private final PrefixMatcher prefixMatcher;
    private final CompletableFuture<ChannelSubscription> subscription;

    private int slot = -1;
    private String beaconPrefix = "";
    private volatile String awaited = "";
    private volatile boolean heard;
    private volatile int missedPings;
    private volatile long caughtUpAt = System.nanoTime();

    /**
     * Null until the first beacon. Earlier expiries cannot be identified, and are ignored. Either another instance has
     * heard them, or they are in a gap.
     */
    private @Nullable BeaconSegment segment;

    ExpirySubscription(RedisAccess redis, Primary primary, PrefixMatcher prefixMatcher) {
        this.redis = redis;
        this.prefixMatcher = prefixMatcher;
        this.subscription = primary.subscribe("__keyevent@" + redis.database() + "__:expired", this::expired);
    }

    /**
     * Lets a new beacon expire, and completes with whether it was heard. If so, every key that expired before this call
     * has been heard too.
     */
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
            // Pings even if the beacon has failed, because nothing else detects a subscription that has gone silent.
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

    private CompletableFuture<Boolean> catchUp(ChannelSubscription open) {
        long askedAt = System.nanoTime();
        return open.catchUp().thenApply(answer -> true).whenComplete((answered, failure) -> {
            int before = missedPings;
            missedPings = failure == null ? 0 : before + 1;
            if (failure == null) {
                caughtUpAt = askedAt;
            }
        });
    }

    boolean isBroken() {
        return subscription.isCompletedExceptionally()
                || (subscription.isDone() && !subscription.join().isOpen())
                || missedPings >= MAX_MISSED_PINGS;
    }

    void close() {
        var unused = subscription.thenAccept(ChannelSubscription::close);
    }

    private void expired(byte[] key) {
        if (PrefixMatcher.startsWith(key, OWN_KEYS)) {
            ownKeyExpired(new String(key, UTF_8));
        } else if (segment != null) {
            segment.count++;
            prefixMatcher.expired(key, segment);
        }
    }

    /** A beacon of any namespace will do, as all subscribers hear it. */
    private void ownKeyExpired(String key) {
        int id = key.length() - ID_LENGTH;
        if (key.startsWith(BEACON_NAME, id - BEACON_NAME.length())) {
            segment = new BeaconSegment("expired " + key.substring(id), caughtUpAt);
            if (key.equals(awaited)) {
                heard = true;
            }
        }
    }
}
