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

/** Keeps a {@link ExpirySubscription} on every primary, through failovers and reshardings. Called by one thread, which it blocks. */
final class ExpirySubscriptions {

    /**
     * How one probe of all primaries went.
     *
     * @param unbroken whether they are the same subscriptions as before, and none is known to have missed anything
     * @param complete whether every primary's beacon was heard
     * @param deaf whether a beacon expired and was not heard
     * @param problem one that will not pass by itself
     */
    record Round(
            boolean unbroken,
            boolean complete,
            boolean deaf,
            @Nullable SetupException problem) {}

    private final RedisAccess redis;
    private final Prefixes prefixes;
    private final NotificationSetting setting;
    private final Map<String, ExpirySubscription> byServer = new HashMap<>();

    ExpirySubscriptions(RedisAccess redis, Prefixes prefixes, NotificationSetting setting) {
        this.redis = redis;
        this.prefixes = prefixes;
        this.setting = setting;
    }

    Round probe() {
        List<Primary> primaries = redis.primaries().join();
        boolean unbroken = dropAllBut(primaries);
        Map<Primary, CompletableFuture<Boolean>> probes = new LinkedHashMap<>();
        for (Primary primary : primaries) {
            unbroken &= byServer.containsKey(primary.name());
            ExpirySubscription listener =
                    byServer.computeIfAbsent(primary.name(), name -> new ExpirySubscription(redis, primary, prefixes));
            probes.put(primary, listener.probe(primary));
        }

        boolean complete = !primaries.isEmpty();
        boolean deaf = false;
        SetupException problem = null;
        for (var probe : probes.entrySet()) {
            Primary primary = probe.getKey();
            try {
                if (!probe.getValue().join()) {
                    // A new subscription also finds the primary again, if this server has become a replica.
                    drop(primary.name());
                    deaf = true;
                    problem = setting.mendOrExplain(primary);
                }
            } catch (CompletionException e) {
                complete = false;
                if (e.getCause() instanceof SessionTimerException refusal
                        && !(refusal instanceof TimerStoreUnavailableException)) {
                    problem = refused(primary, refusal);
                }
            }
        }
        return new Round(unbroken && !deaf, complete && !deaf, deaf, problem);
    }

    private SetupException refused(Primary primary, SessionTimerException refusal) {
        return new SetupException(
                "key-expiry cannot listen to Redis at " + primary.name() + ". " + refusal.getMessage(),
                "Under an ACL, grant +subscribe +ping +set +del +exists and &__keyevent@%d__:expired."
                        .formatted(redis.database()));
    }

    /** Returns whether all were kept. */
    private boolean dropAllBut(List<Primary> primaries) {
        List<String> names = primaries.stream().map(Primary::name).toList();
        List<String> gone = byServer.entrySet().stream()
                .filter(entry ->
                        !names.contains(entry.getKey()) || entry.getValue().isSpent())
                .map(Map.Entry::getKey)
                .toList();
        gone.forEach(this::drop);
        return gone.isEmpty();
    }

    private void drop(String server) {
        ExpirySubscription listener = byServer.remove(server);
        if (listener != null) {
            listener.close();
        }
    }

    void close() {
        dropAllBut(List.of());
    }
}
