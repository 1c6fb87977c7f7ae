package io.github.sessiontimer.internal.adoption;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.Intent;
import io.github.sessiontimer.internal.adoption.OldSet.Snapshot;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps one timer and its old set in step. On a cluster no script can reach both, so every change takes three steps:
 *
 * <ol>
 *   <li>A look at the old set turns an old instance's start into a marker, finds a marker that its stop has removed,
 *       and notes either in the ledger as a numbered change.
 *   <li>The store takes that change in, once for each number, and then the caller's own commands.
 *   <li>A settle strikes the change out, and keeps or removes the marker as the timer is live or over. It does so only
 *       if no other call has touched the session since the look; otherwise the three steps are taken again.
 * </ol>
 *
 * <p>Any instance may repeat a step or finish another's, so there is no lock, and what a crash leaves undone is done by
 * the next call for that session or by the {@link Sweep}. Thread-safe, and never blocks.
 */
final class OldSetSync {

    private static final int MAX_ROUNDS = 4;

    /** Beyond this, as after a freeze, the store may have forgotten that it has taken a change in. */
    private static final long MAX_LOOK_AGE = Command.Import.REMEMBERED.toNanos() / 2;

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

    /** Brings into the store what the old side has done to this session. */
    CompletableFuture<Snapshot> open(String sessionId, Intent intent) {
        return open(sessionId, "", intent);
    }

    /** Brings into the old set what the store has said since {@link #open}. */
    CompletableFuture<?> close(String sessionId, Snapshot seen, Optional<TimerStatus> found) {
        return close(sessionId, seen, found, MAX_ROUNDS);
    }

    /** Takes all three steps. {@code member} is a spelling that has been seen in the set, or the empty string. */
    CompletableFuture<Snapshot> align(String sessionId, String member) {
        return align(sessionId, member, MAX_ROUNDS);
    }

    private CompletableFuture<Snapshot> align(String sessionId, String member, int rounds) {
        return open(sessionId, member, Intent.READ)
                .thenCompose(seen -> seen.flaw() != null && seen.version() == 0
                        ? completedFuture(seen)
                        : store.apply(sessionId, status)
                                .thenCompose(found -> close(sessionId, seen, found, rounds))
                                .thenApply(closed -> seen));
    }

    private CompletableFuture<Snapshot> open(String sessionId, String member, Intent intent) {
        long askedAt = System.nanoTime();
        return oldSet.look(sessionId, member, intent).thenCompose(seen -> {
            if (seen.change() == 0) {
                return completedFuture(seen);
            }
            if (System.nanoTime() - askedAt > MAX_LOOK_AGE) {
                throw new TimerStoreUnavailableException("The old set's answer is too old to act on.", false, null);
            }
            return store.apply(sessionId, importOf(sessionId, seen)).thenApply(imported -> seen);
        });
    }

    Command.Import importOf(String sessionId, Snapshot seen) {
        Command.Start start = seen.deadline() == 0
                ? null
                : new Command.Start(timer, seen.deadline(), true, false, false, OptionalLong.empty(), null);
        return new Command.Import(timer, "adopted " + sessionId, seen.change(), 0, start, true);
    }

    private CompletableFuture<?> close(String sessionId, Snapshot seen, Optional<TimerStatus> found, int rounds) {
        long deadline = found.filter(OldSetSync::isLive)
                .map(live -> Micros.of(live.dueAt()))
                .orElse(0L);
        if (deadline == 0 && seen.version() == 0) {
            return completedFuture(seen);
        }
        return oldSet.settle(sessionId, seen, deadline)
                .thenCompose(
                        settled -> settled || rounds == 1 ? completedFuture(seen) : align(sessionId, "", rounds - 1));
    }

    /** A dead letter keeps no marker, so that an old instance's start replaces it, as a new one's does. */
    private static boolean isLive(TimerStatus status) {
        return status.state() != TimerStatus.State.DEAD && status.state() != TimerStatus.State.FIRED;
    }
}
