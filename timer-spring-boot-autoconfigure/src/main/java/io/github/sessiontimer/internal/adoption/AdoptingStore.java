package io.github.sessiontimer.internal.adoption;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.CallKind;
import io.github.sessiontimer.internal.adoption.OldSet.Snapshot;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.SessionOrder;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Wraps the Redis store for an application in which some timers have {@code adopt-from}. A call to one of those timers
 * goes through its {@link OldSetSync}, in up to three steps, each of which may take the command timeout. Other calls go
 * straight to the store.
 */
public final class AdoptingStore extends ForwardingStore {

    /** Its marks are named by the timer and the session. */
    public static final String LEDGER = "adopted";

    private final TimerStore store;
    private final Map<String, OldSetSync> syncs = new HashMap<>();
    private final List<OldSetScanner> scanners = new ArrayList<>();
    private final SessionOrder order;

    public AdoptingStore(RedisTimerStore store, Settings settings) {
        this.store = store;
        this.order = new SessionOrder(settings.commandTimeout());
        for (Settings.Adoption adoption : settings.adoptions()) {
            OldSet oldSet = new OldSet(store.access(), adoption, settings.commandTimeout());
            OldSetSync sync = new OldSetSync(adoption.timer(), oldSet, store);
            syncs.put(adoption.timer().name(), sync);
            scanners.add(new OldSetScanner(adoption, oldSet, sync));
        }
    }

    /** Fails start-up if Redis does not let this application use one of the old sets. */
    public void verify() {
        scanners.forEach(OldSetScanner::verify);
    }

    public void startScanning(Predicate<TimerDefinition> claimed) {
        scanners.forEach(scanner -> scanner.start(claimed));
    }

    public void stopScanning() {
        scanners.forEach(OldSetScanner::stop);
    }

    /** An old instance's stop only removes a marker, so each delivery checks for that just before its handler runs. */
    public TimeoutHandler unlessStopped(TimeoutHandler handler) {
        return timeout ->
                !syncs.containsKey(timeout.timer().name()) || timeout.isCurrent() ? handler.handle(timeout) : null;
    }

    @Override
    public CompletableFuture<List<Object>> apply(Change change) {
        String sessionId = change.sessionId();
        List<? extends Command<?>> commands = change.commands();
        Map<OldSetSync, CallKind> kinds = new LinkedHashMap<>();
        for (Command<?> command : commands) {
            OldSetSync sync = syncs.get(command.timer().name());
            if (sync != null) {
                kinds.merge(sync, kindOf(command), (one, other) -> one.compareTo(other) > 0 ? one : other);
            }
        }
        if (kinds.isEmpty() && !order.isBusy(sessionId)) {
            return store.apply(change);
        }
        return order.next(sessionId, Command.payloadBytes(commands), () -> {
            Map<OldSetSync, CompletableFuture<Snapshot>> snapshots = new LinkedHashMap<>();
            kinds.forEach((sync, kind) -> snapshots.put(sync, sync.beforeCall(sessionId, kind)));
            return all(snapshots.values().stream())
                    .exceptionally(AdoptingStore::failWithoutEffect)
                    .thenCompose(open -> applyAndUpdateMarkers(change, snapshots))
                    .exceptionallyCompose(failure -> endIfSentBack(sessionId, snapshots, failure));
        });
    }

    private static CallKind kindOf(Command<?> command) {
        if (command instanceof Command.Start) {
            return CallKind.START;
        }
        if (command instanceof Command.Stop
                || command instanceof Command.MeasuredStop
                || command instanceof Command.Erase) {
            return CallKind.STOP;
        }
        return command instanceof Command.Status || command instanceof Command.IsCurrent
                ? CallKind.READ
                : CallKind.WRITE;
    }

    /**
     * Says that the call has had no effect. Even if the failed look reached Redis, the caller's own commands were never
     * sent.
     */
    private static Void failWithoutEffect(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof TimerStoreUnavailableException) {
            throw new TimerStoreUnavailableException(
                    "The call has had no effect, as the set in adopt-from could not be consulted first. That attempt"
                            + " ended with: " + cause.getMessage(),
                    false,
                    cause);
        }
        throw new CompletionException(cause);
    }

    private CompletableFuture<List<Object>> applyAndUpdateMarkers(
            Change change, Map<OldSetSync, CompletableFuture<Snapshot>> snapshots) {
        String sessionId = change.sessionId();
        List<? extends Command<?>> commands = change.commands();
        List<Command<?>> withStatus = new ArrayList<>(commands);
        snapshots.keySet().forEach(sync -> withStatus.add(sync.status));
        return store.apply(change.with(withStatus)).thenCompose(results -> {
            var statuses = results.listIterator(commands.size());
            List<CompletableFuture<?>> updated = new ArrayList<>();
            snapshots.forEach((sync, seen) ->
                    updated.add(sync.afterCall(sessionId, seen.join(), sync.status.cast(statuses.next()))));
            // The call has taken effect. If a marker could not be updated, the scanner does it later.
            return all(updated.stream()).handle((done, failure) -> results.subList(0, commands.size()));
        });
    }

    /** A call that the store has sent back or skipped still takes its last step, or its markers would be held. */
    private CompletableFuture<List<Object>> endIfSentBack(
            String sessionId, Map<OldSetSync, CompletableFuture<Snapshot>> snapshots, Throwable failure) {
        CompletableFuture<List<Object>> failed = CompletableFuture.failedFuture(failure);
        return failure.getCause() instanceof CalendarNeededException
                        || failure.getCause() instanceof MarkRefusedException
                ? applyAndUpdateMarkers(Change.of(sessionId, List.of()), snapshots)
                        .exceptionally(unended -> List.of())
                        .thenCompose(ended -> failed)
                : failed;
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        OldSetSync sync = syncs.get(poll.timer().name());
        if (sync == null) {
            return store.poll(poll);
        }
        return store.poll(poll)
                .thenCompose(reply -> all(poll.settlements().stream()
                                .filter(settlement -> !(settlement.ending() instanceof Ending.Released))
                                .map(settlement ->
                                        sync.synchronize(settlement.lease().sessionId(), "")))
                        .handle((done, failure) -> reply));
    }

    /**
     * Renews twice. The first renewal does not wait for the old set, so a slow old set costs no lease. The second comes
     * after the old instances' stops have been imported, so only its answer says which leases still hold.
     */
    @Override
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        OldSetSync sync = syncs.get(timer.name());
        if (sync == null || renewal == Lease.Renewal.CONFIRM) {
            return store.renew(timer, shard, leases, extension, renewal);
        }
        return store.renew(timer, shard, leases, extension, Lease.Renewal.EXTEND)
                .thenCombine(
                        all(leases.stream().map(lease -> sync.beforeCall(lease.sessionId(), CallKind.READ))),
                        (lost, snapshots) -> true)
                .thenCompose(looked -> store.renew(timer, shard, leases, extension, renewal));
    }

    private static CompletableFuture<Void> all(Stream<? extends CompletableFuture<?>> calls) {
        return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
    }

    @Override
    protected TimerStore delegate() {
        return store;
    }

    @Override
    public void close() {
        stopScanning();
        store.close();
    }
}
