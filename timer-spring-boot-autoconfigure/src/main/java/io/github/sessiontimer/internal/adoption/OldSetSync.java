package io.github.sessiontimer.internal.adoption;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.CallKind;
import io.github.sessiontimer.internal.adoption.OldSet.Snapshot;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.marks.Mark;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps one timer and its old set in step. On a cluster no script can reach both, so every call takes three steps:
 *
 * <ol>
 *   <li>It looks at the old set. If an old instance has started the timer, its entry becomes a marker. If an old
 *       instance has stopped it, a marker is missing. Either is noted in the ledger as a numbered change.
 *   <li>The store imports that change, at most once for each number, and then applies the caller's own commands.
 *   <li>It updates the markers: they stay if the timer is live, and go if it is over. The change is removed from the
 *       ledger. If another call has touched the session since the look, the three steps are taken again instead.
 * </ol>
 *
 * <p>Any instance may repeat a step or finish another's, so there is no lock. What a crash leaves undone is finished by
 * the next call for that session, or by the {@link OldSetScanner}. Thread-safe, and never blocks.
 */
final class OldSetSync {

    private static final int MAX_ROUNDS = 4;

    /**
     * A look that is older than this, as after a JVM freeze, is not imported. The store may have forgotten that it has
     * the change already, and would apply it twice.
     */
    private static final long MAX_LOOK_AGE = Mark.REMEMBERED.toNanos() / 2;

    final Command.Status status;

    private final TimerDefinition timer;
    private final OldSet oldSet;
    private final TimerStore store;

    OldSetSync(TimerDefinition timer, OldSet oldSet, TimerStore store) {
        this.status = new Command.Status(timer);
        this.timer = timer;
        this.oldSet = oldSet;
        this.store = store;
    }

    /** Looks at the old set, and imports what old instances have done to this session. */
    CompletableFuture<Snapshot> beforeCall(String sessionId, CallKind kind) {
        return beforeCall(sessionId, "", kind);
    }

    /** Makes the markers agree with the status that the store has given after {@link #beforeCall}. */
    CompletableFuture<?> afterCall(String sessionId, Snapshot seen, Optional<StoredStatus> found) {
        return afterCall(sessionId, seen, found, MAX_ROUNDS);
    }

    /** Takes all three steps. {@code member} is a spelling that has been seen in the set, or the empty string. */
    CompletableFuture<Snapshot> synchronize(String sessionId, String member) {
        return synchronize(sessionId, member, MAX_ROUNDS);
    }

    private CompletableFuture<Snapshot> synchronize(String sessionId, String member, int rounds) {
        return beforeCall(sessionId, member, CallKind.READ)
                .thenCompose(seen -> seen.skipReason() != null && seen.version() == 0
                        ? completedFuture(seen)
                        : store.apply(sessionId, status)
                                .thenCompose(found -> afterCall(sessionId, seen, found, rounds))
                                .thenApply(updated -> seen));
    }

    private CompletableFuture<Snapshot> beforeCall(String sessionId, String member, CallKind kind) {
        long askedAt = System.nanoTime();
        return oldSet.look(sessionId, member, kind).thenCompose(seen -> {
            if (seen.change() == 0) {
                return completedFuture(seen);
            }
            if (System.nanoTime() - askedAt > MAX_LOOK_AGE) {
                throw new TimerStoreUnavailableException("The old set's answer is too old to act on.", false, null);
            }
            return store.applyOnce(importOf(sessionId, seen)).thenApply(imported -> seen);
        });
    }

    /** The timer runs already and only changes its place, so a full Redis takes it. Its stop needs that. */
    Change importOf(String sessionId, Snapshot seen) {
        List<Command<?>> commands = seen.deadline() == 0
                ? List.of(new Command.Stop(timer, OptionalLong.empty()))
                : List.of(new Command.MakeWay(timer, false), new Command.Adopt(timer, seen.deadline()));
        Mark mark = Mark.inSeries(AdoptingStore.LEDGER, timer.storedAs() + " " + sessionId, seen.change(), 0);
        return Change.of(sessionId, commands).by(Caller.PLAIN).marked(mark).takenEvenIfFull();
    }

    private CompletableFuture<?> afterCall(String sessionId, Snapshot seen, Optional<StoredStatus> found, int rounds) {
        long deadline = found.map(StoredStatus::status)
                .filter(OldSetSync::isLive)
                .map(live -> Micros.of(live.dueAt()))
                .orElse(0L);
        if (deadline == 0 && seen.version() == 0) {
            return completedFuture(seen);
        }
        return oldSet.updateMarkers(sessionId, seen, deadline)
                .thenCompose(agreed ->
                        agreed || rounds == 1 ? completedFuture(seen) : synchronize(sessionId, "", rounds - 1));
    }

    /**
     * A dead letter keeps no marker, so that an old instance can start the timer again, as a new instance can.
     */
    private static boolean isLive(TimerStatus status) {
        return status.state() != TimerStatus.State.DEAD && status.state() != TimerStatus.State.FIRED;
    }
}
