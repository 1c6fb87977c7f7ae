package io.github.sessiontimer.internal.store.redis.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One change, from the moment it is accepted until its results are known. Its first trip to Redis takes the fast path
 * if that applies, and otherwise reads. The next writes what the model has decided, or reads again if another instance
 * was quicker.
 *
 * <p>Calls that wait for the same session follow the first of them, and share its trips.
 *
 * <p>Its mutable state belongs to the batch that it is in, and is otherwise guarded by its lane's lock.
 */
public final class Call {

    /** From so many lost writes on, the call reserves its session. See lib/reservations.lua. */
    private static final int LOSSES_BEFORE_RESERVING = 2;

    private static final int MAX_FOLLOWERS = 100;

    public final CompletableFuture<List<Object>> results = new CompletableFuture<>();
    final Change change;
    final String sessionId;
    final byte[] encodedSessionId;
    final long acceptedAt = System.nanoTime();

    /** The size of its session id and payloads. */
    final int bytes;

    /** The timers that it and its followers are about, each once. */
    final List<TimerDefinition> timers = new ArrayList<>(2);

    /** Whether one of its timers is ordered. Such a call has no followers. */
    final boolean needsTicket;

    final List<Call> followers = new ArrayList<>(0);

    /** Its place among the calls of its lane, which sets it. */
    long position;

    @Nullable
    FastCall fast;

    @Nullable
    Decision decision;

    private final boolean grows;

    /** Whether it also writes history, or a group's queue. */
    private final boolean isCostly;

    private int losses;
    private boolean goesAlone;

    Call(Change change, long roughlyNow) {
        this.change = change;
        this.sessionId = change.sessionId();
        this.encodedSessionId = sessionId.getBytes(UTF_8);
        this.bytes = encodedSessionId.length + Command.payloadBytes(change.commands());
        addTimersOf(change);
        this.needsTicket = hasOrderedTimer();
        this.isCostly = !timers.get(0).keepHistory().isZero() || startsInGroup(change);
        this.grows = change.grows();
        this.fast = FastCall.of(change, timers, roughlyNow);
        this.goesAlone =
                change.mark() != null || needsTicket || change.commands().get(0) instanceof Command.Recover;
    }

    private static boolean startsInGroup(Change change) {
        for (Command<?> command : change.commands()) {
            if (command instanceof Command.Start start && start.rules().group() != null) {
                return true;
            }
        }
        return false;
    }

    private boolean hasOrderedTimer() {
        for (TimerDefinition timer : timers) {
            if (timer.ordered()) {
                return true;
            }
        }
        return false;
    }

    private void addTimersOf(Change other) {
        for (Command<?> command : other.commands()) {
            if (placeOf(command.timer(), timers) < 0) {
                timers.add(command.timer());
            }
        }
    }

    static int placeOf(TimerDefinition timer, List<TimerDefinition> timers) {
        for (int i = timers.size() - 1; i >= 0; i--) {
            if (timers.get(i).name().equals(timer.name())) {
                return i;
            }
        }
        return -1;
    }

    /** Runs the model on what was read. Returns whether there is anything to write. */
    boolean decide(Read read, String instance) {
        boolean mayHaveReserved = contends();
        losses += decision == null ? 0 : 1;
        fast = null;
        decision = new Decision(this, read, instance);
        // Only a write gives the reservation back.
        return decision.changesAnything() || (mayHaveReserved && change.mark() == null);
    }

    boolean contends() {
        return losses >= LOSSES_BEFORE_RESERVING;
    }

    /** Takes a later call for the same session along, and returns whether it could. */
    boolean lead(Call later) {
        boolean hasRoom = followers.size() < MAX_FOLLOWERS && timers.size() + later.timers.size() <= Shard.MAX_TIMERS;
        if (!hasRoom
                || goesAlone
                || later.goesAlone
                || decision != null
                || later.decision != null
                || !later.followers.isEmpty()) {
            return false;
        }
        followers.add(later);
        addTimersOf(later.change);
        fast = null;
        return true;
    }

    /** Returns it and its followers as calls that each go their own way, since Redis has refused one of them. */
    List<Call> split() {
        List<Call> all = withFollowers();
        followers.clear();
        decision = null;
        timers.clear();
        addTimersOf(change);
        all.forEach(call -> call.goesAlone = true);
        return all;
    }

    List<Call> withFollowers() {
        if (followers.isEmpty()) {
            return List.of(this);
        }
        List<Call> all = new ArrayList<>(followers);
        all.add(0, this);
        return all;
    }

    boolean grows() {
        return grows || (!followers.isEmpty() && followers.stream().anyMatch(Call::grows));
    }

    /** Returns what it costs a script, in the units of {@link Poll#MAX_BATCH}. */
    int weight() {
        int each = fast != null && !isCostly ? 2 : 4;
        return each * timers.size();
    }

    /**
     * Returns whether the call must also stay in order with calls for other sessions. An ordered timer breaks ties by
     * the order of its starts, and the changes of one series must arrive by their positions.
     */
    boolean isOrderedAcrossSessions() {
        Mark mark = change.mark();
        return (mark != null && mark.keptUntil().isEmpty()) || needsTicket;
    }

    void fail(SessionTimerException reason) {
        withFollowers().forEach(call -> call.results.completeExceptionally(reason));
    }
}
