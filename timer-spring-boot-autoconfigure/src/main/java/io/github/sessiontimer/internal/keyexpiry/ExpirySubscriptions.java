package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.connection.Primary;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an {@link ExpirySubscription} on every primary, through failovers and reshardings. One thread calls it, and the
 * calls block.
 */
final class ExpirySubscriptions {

    /**
     * How one probe of all primaries went.
     *
     * @param uninterrupted whether the subscriptions are the same as in the last probe, and none is known to have
     *     missed anything
     * @param complete whether every primary's beacon was heard
     * @param beaconMissed whether a beacon expired and was not heard
     * @param problem a fault that will not go away by itself, such as a missing right or setting
     */
    record ProbeResult(
            boolean uninterrupted,
            boolean complete,
            boolean beaconMissed,
            @Nullable SetupException problem) {}

    private final RedisAccess redis;
    private final PrefixMatcher prefixMatcher;
    private final NotificationSetting setting;
    private final Map<String, ExpirySubscription> byServer = new HashMap<>();

    ExpirySubscriptions(RedisAccess redis, PrefixMatcher prefixMatcher, NotificationSetting setting) {
        this.redis = redis;
        this.prefixMatcher = prefixMatcher;
        this.setting = setting;
    }

    ProbeResult probe() {
        List<Primary> primaries = redis.primaries().join();
        boolean uninterrupted = dropAllBut(primaries);
        Map<Primary, CompletableFuture<Boolean>> probes = new LinkedHashMap<>();
        for (Primary primary : primaries) {
            uninterrupted &= byServer.containsKey(primary.name());
            ExpirySubscription subscription = byServer.computeIfAbsent(
                    primary.name(), name -> new ExpirySubscription(redis, primary, prefixMatcher));
            probes.put(primary, subscription.probe(primary));
        }

        boolean complete = !primaries.isEmpty();
        boolean beaconMissed = false;
        SetupException problem = null;
        for (var probe : probes.entrySet()) {
            Primary primary = probe.getKey();
            try {
                if (!probe.getValue().join()) {
                    // If this server has become a replica, subscribing anew also finds the new primary.
                    drop(primary.name());
                    beaconMissed = true;
                    problem = setting.fixOrExplain(primary);
                }
            } catch (CompletionException e) {
                complete = false;
                if (e.getCause() instanceof SessionTimerException refusal
                        && !(refusal instanceof TimerStoreUnavailableException)) {
                    problem = refused(primary, refusal);
                }
            }
        }
        return new ProbeResult(uninterrupted && !beaconMissed, complete && !beaconMissed, beaconMissed, problem);
    }

    private SetupException refused(Primary primary, SessionTimerException refusal) {
        return new SetupException(
                "key-expiry cannot listen to Redis at " + primary.name() + ". " + refusal.getMessage(),
                "Under an ACL, grant +subscribe +ping +set +del +exists and &__keyevent@%d__:expired."
                        .formatted(redis.database()));
    }

    /**
     * Closes the subscriptions that are broken or lead to another server than these. Returns whether there were none.
     */
    private boolean dropAllBut(List<Primary> primaries) {
        List<String> names = primaries.stream().map(Primary::name).toList();
        List<String> gone = byServer.entrySet().stream()
                .filter(entry ->
                        !names.contains(entry.getKey()) || entry.getValue().isBroken())
                .map(Map.Entry::getKey)
                .toList();
        gone.forEach(this::drop);
        return gone.isEmpty();
    }

    private void drop(String server) {
        ExpirySubscription subscription = byServer.remove(server);
        if (subscription != null) {
            subscription.close();
        }
    }

    void close() {
        dropAllBut(List.of());
    }
}
