package io.github.sessiontimer.internal.adoption;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.Intent;
import io.github.sessiontimer.internal.adoption.OldSet.Snapshot;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.engine.TimeoutHandler;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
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
 * The store on Redis, for an application in which some timers have {@code adopt-from}. Whatever concerns one of those
 * goes through its {@link OldSetSync}, in up to three steps that each have the command timeout. The rest passes through.
 */
public final class AdoptingStore extends ForwardingStore {

    private final TimerStore store;
    private final Map<String, OldSetSync> syncs = new HashMap<>();
    private final List<Sweep> sweeps = new ArrayList<>();
    private final SessionOrder order;

    public AdoptingStore(RedisTimerStore store, Settings settings) {
        this.store = store;
        this.order = new SessionOrder(settings.commandTimeout());
        for (Settings.Adoption adoption : settings.adoptions()) {
            OldSet oldSet = new OldSet(store.access(), adoption, settings.commandTimeout());
            OldSetSync sync = new OldSetSync(adoption.timer(), oldSet, store);
            syncs.put(adoption.timer().name(), sync);
            sweeps.add(new Sweep(adoption, oldSet, sync));
        }
    }

    /** Fails start-up for an old set that Redis will not let this application use. */
    public void verify() {
        sweeps.forEach(Sweep::verify);
    }

    public void startSweeping(Predicate<TimerDefinition> claimed) {
        sweeps.forEach(sweep -> sweep.start(claimed));
    }

    public void stopSweeping() {
        sweeps.forEach(Sweep::stop);
    }

    /** An old instance's stop tells nobody, so each delivery asks for it at the last moment. */
    public TimeoutHandler unlessStopped(TimeoutHandler handler) {
        return timeout -> {
            if (!syncs.containsKey(timeout.timer().name()) || timeout.isCurrent()) {
                handler.handle(timeout);
            }
        };
    }

    @Override
    public CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        Map<OldSetSync, Intent> intents = new LinkedHashMap<>();
        for (Command<?> command : commands) {
            OldSetSync sync = syncs.get(command.timer().name());
            if (sync != null) {
                intents.merge(sync, intentOf(command), (one, other) -> one.compareTo(other) > 0 ? one : other);
            }
        }
        if (intents.isEmpty() && !order.isBusy(sessionId)) {
            return store.apply(sessionId, commands);
        }
        return order.next(sessionId, payloadBytes(commands), () -> {
            Map<OldSetSync, CompletableFuture<Snapshot>> opened = new LinkedHashMap<>();
            intents.forEach((sync, intent) -> opened.put(sync, sync.open(sessionId, intent)));
            return all(opened.values().stream())
                    .exceptionally(AdoptingStore::beforeTheCall)
                    .thenCompose(open -> applyAndClose(sessionId, commands, opened));
        });
    }

    private static long payloadBytes(List<? extends Command<?>> commands) {
        long bytes = 0;
        for (Command<?> command : commands) {
            byte[] payload = command instanceof Command.Start start ? start.payload() : null;
            bytes += payload == null ? 0 : payload.length;
        }
        return bytes;
    }

    private static Intent intentOf(Command<?> command) {
        if (command instanceof Command.Start) {
            return Intent.START;
        }
        if (command instanceof Command.Stop) {
            return Intent.STOP;
        }
        return command instanceof Command.Status ? Intent.READ : Intent.WRITE;
    }

    /** Whatever became of a look, the caller's own commands have not been sent. */
    private static Void beforeTheCall(Throwable failure) {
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

    private CompletableFuture<List<Object>> applyAndClose(
            String sessionId,
            List<? extends Command<?>> commands,
            Map<OldSetSync, CompletableFuture<Snapshot>> opened) {
        List<Command<?>> withStatus = new ArrayList<>(commands);
        opened.keySet().forEach(sync -> withStatus.add(sync.status));
        return store.apply(sessionId, withStatus).thenCompose(results -> {
            var statuses = results.listIterator(commands.size());
            List<CompletableFuture<?>> closed = new ArrayList<>();
            opened.forEach(
                    (sync, seen) -> closed.add(sync.close(sessionId, seen.join(), sync.status.cast(statuses.next()))));
            // The call has taken effect. If a marker could not be settled, the sweep will do it.
            return all(closed.stream()).handle((done, failure) -> results.subList(0, commands.size()));
        });
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        OldSetSync sync = syncs.get(poll.timer().name());
        if (sync == null) {
            return store.poll(poll);
        }
        return store.poll(poll)
                .thenCompose(reply -> all(poll.settlements().stream()
                                .filter(ending ->
                                        !(ending instanceof Settlement.Retry || ending instanceof Settlement.Release))
                                .map(ending -> sync.align(ending.lease().sessionId(), "")))
                        .handle((done, failure) -> reply));
    }

    /** Leases are extended at once, however slow the old set is. Only an answer from after the look vouches for them. */
    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        OldSetSync sync = syncs.get(timer.name());
        if (sync == null) {
            return store.renew(timer, shard, leases, extension, beginning);
        }
        return store.renew(timer, shard, leases, extension, false)
                .thenCombine(
                        all(leases.stream().map(lease -> sync.open(lease.sessionId(), Intent.READ))),
                        (lost, opened) -> true)
                .thenCompose(looked -> store.renew(timer, shard, leases, extension, beginning));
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
        stopSweeping();
        store.close();
    }
}
