package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One shard's write coalescer. One script call is in flight; calls that arrive meanwhile wait in order and leave
 * together in the next, and a lone call leaves at once on its caller's thread.
 *
 * <p>A call that has failed never takes effect afterwards. Its batch carries the time at which its oldest call gives
 * up, and Redis refuses it from then on. If the connection breaks earlier, the calls are told only once the shard's
 * epoch has been changed, which has Redis refuse the batch as well.
 *
 * <p>Any thread may submit. Whoever sets {@code busy} drives the lane, through the callbacks that follow from it, until
 * it is empty. Futures are completed outside the lock.
 */
public final class WriteLane {

    private static final Duration RETRY_PAUSE = Duration.ofMillis(25);

    /** How long a call waits once Redis has been away for a whole command timeout. */
    private static final long TIMEOUT_IN_OUTAGE = TimeUnit.MILLISECONDS.toNanos(200);

    private final Shard shard;
    private final WaitingCallLimit waitingCallLimit;
    private final Scheduler scheduler;
    private final long callTimeout;
    private final Duration watchInterval;

    private final Deque<Call> waiting = new ArrayDeque<>();
    /** The batch in flight, or the one whose reply was lost. */
    private List<Call> sent = List.of();

    private boolean busy;
    private boolean watching;
    private boolean closed;
    private @Nullable TimerStoreUnavailableException failure;
    private long failingSince;

    public WriteLane(
            Shard shard,
            WaitingCallLimit waitingCallLimit,
            Scheduler scheduler,
            Duration callTimeout,
            Duration watchInterval) {
        this.shard = shard;
        this.waitingCallLimit = waitingCallLimit;
        this.scheduler = scheduler;
        this.callTimeout = callTimeout.toNanos();
        this.watchInterval = watchInterval;
    }

    public void submit(Call call) {
        if (!waitingCallLimit.admit(call)) {
            call.results.completeExceptionally(WaitingCallLimit.full());
            return;
        }
        boolean accepted;
        boolean drive;
        boolean watch;
        synchronized (this) {
            accepted = !closed && waiting.add(call);
            drive = !busy;
            watch = !watching;
            busy = true;
            watching = true;
        }
        if (!accepted) {
            abandon(List.of(call), Failures.closed(false));
            return;
        }
        if (watch) {
            scheduler.after(watchInterval, this::watch);
        }
        if (drive) {
            sendWhenPrepared(shard.epoch());
        }
    }

    private void sendWhenPrepared(CompletableFuture<String> epoch) {
        var unused = epoch.whenComplete((known, thrown) -> {
            if (thrown == null) {
                send(known);
            } else {
                notPrepared(Failures.ofCommand(thrown));
            }
        });
    }

    private void send(String epoch) {
        List<Call> fenced;
        List<Call> spent;
        TimerStoreUnavailableException cause;
        WriteBatch batch;
        synchronized (this) {
            fenced = sent;
            cause = failure;
            failure = null;
            // Redis would refuse the batch for their sake, and under steady calls every batch after it as well.
            spent = takeWaitingSince(System.nanoTime() - (callTimeout - callTimeout / 8));
            batch = WriteBatch.takeFrom(waiting);
            sent = batch.calls();
            busy = !sent.isEmpty();
        }
        if (!fenced.isEmpty()) {
            abandon(fenced, unanswered(true, cause));
        }
        if (!spent.isEmpty()) {
            abandon(spent, unanswered(false, cause));
        }
        if (!batch.calls().isEmpty()) {
            long notAfter = shard.redisTimeBy(batch.calls().get(0).acceptedAt + callTimeout);
            var unused = shard.run(batch.invocation(shard, epoch, notAfter)).whenComplete((reply, thrown) -> {
                if (thrown == null) {
                    answered(batch, reply);
                } else {
                    notAnswered(Failures.ofCommand(thrown));
                }
            });
        }
    }

    private void answered(WriteBatch batch, Reply reply) {
        boolean more;
        List<Call> done;
        synchronized (this) {
            done = takeSent();
            more = !waiting.isEmpty();
            busy = more;
        }
        waitingCallLimit.release(done);
        // Redis works on the next batch while this one's callers are woken.
        if (more) {
            sendWhenPrepared(shard.epoch());
        }
        batch.complete(reply);
    }

    private void notAnswered(SessionTimerException thrown) {
        if (Failures.isUnprepared(thrown)) {
            requeue();
            probe();
        } else if (thrown instanceof TimerStoreUnavailableException unavailable) {
            if (!unavailable.mayHaveHappened()) {
                requeue();
            }
            noteFailure(unavailable);
            scheduler.after(RETRY_PAUSE, this::probe);
        } else {
            abandon(takeSent(), thrown);
            probe();
        }
    }

    private void notPrepared(SessionTimerException thrown) {
        // No call should wait for a Redis that is known to be down, or that has refused this configuration.
        boolean again;
        List<Call> refused = List.of();
        synchronized (this) {
            if (thrown instanceof TimerStoreUnavailableException unavailable) {
                noteFailure(unavailable);
            } else {
                failure = null;
            }
            if (failure == null || isInOutage(System.nanoTime())) {
                refused = takeWaiting();
            }
            again = failure != null || !sent.isEmpty();
            busy = again;
        }
        abandon(refused, thrown instanceof TimerStoreUnavailableException ? unanswered(false, thrown) : thrown);
        if (again) {
            scheduler.after(RETRY_PAUSE, this::probe);
        }
    }

    /** Goes on in an outage without any call, so that the first one after it finds a connection. */
    private void probe() {
        boolean fence;
        synchronized (this) {
            if (closed) {
                return;
            }
            fence = !sent.isEmpty();
        }
        sendWhenPrepared(shard.prepare(fence));
    }

    /** Fails the calls whose time is up. Runs only while there are calls. */
    private void watch() {
        long now = System.nanoTime();
        List<Call> inDoubt = new ArrayList<>();
        List<Call> unsent;
        TimerStoreUnavailableException cause;
        boolean again;
        synchronized (this) {
            while (inDoubt.size() < sent.size() && now - sent.get(inDoubt.size()).acceptedAt >= callTimeout) {
                inDoubt.add(sent.get(inDoubt.size()));
            }
            sent = sent.subList(inDoubt.size(), sent.size());
            long limit = isInOutage(now) ? Math.min(callTimeout, TIMEOUT_IN_OUTAGE) : callTimeout;
            unsent = takeWaitingSince(now - limit);
            cause = failure;
            again = !sent.isEmpty() || !waiting.isEmpty();
            watching = again;
        }
        if (!inDoubt.isEmpty() || !unsent.isEmpty()) {
            abandon(inDoubt, unanswered(true, cause));
            abandon(unsent, unanswered(false, cause));
        }
        if (again) {
            scheduler.after(watchInterval, this::watch);
        }
    }

    public void close() {
        List<Call> inDoubt;
        List<Call> unsent;
        synchronized (this) {
            closed = true;
            inDoubt = takeSent();
            unsent = takeWaiting();
        }
        abandon(inDoubt, Failures.closed(true));
        abandon(unsent, Failures.closed(false));
    }

    private synchronized void requeue() {
        List<Call> calls = takeSent();
        for (int i = calls.size() - 1; i >= 0; i--) {
            waiting.addFirst(calls.get(i));
        }
    }

    private synchronized List<Call> takeSent() {
        List<Call> calls = sent;
        sent = List.of();
        return calls;
    }

    private synchronized List<Call> takeWaiting() {
        List<Call> calls = List.copyOf(waiting);
        waiting.clear();
        return calls;
    }

    private synchronized List<Call> takeWaitingSince(long time) {
        List<Call> calls = new ArrayList<>();
        while (!waiting.isEmpty() && time - waiting.getFirst().acceptedAt >= 0) {
            calls.add(waiting.removeFirst());
        }
        return calls;
    }

    private synchronized void noteFailure(TimerStoreUnavailableException thrown) {
        if (failure == null) {
            failingSince = System.nanoTime();
        }
        failure = thrown;
    }

    private synchronized boolean isInOutage(long now) {
        return failure != null && now - failingSince > callTimeout;
    }

    private void abandon(List<Call> calls, SessionTimerException reason) {
        waitingCallLimit.release(calls);
        calls.forEach(call -> call.results.completeExceptionally(reason));
    }

    private static TimerStoreUnavailableException unanswered(boolean sent, @Nullable SessionTimerException cause) {
        String why = cause == null ? "Redis did not answer within session-timer.command-timeout" : cause.getMessage();
        return new TimerStoreUnavailableException(
                why + (sent ? ". The call may have taken effect." : ". The call has had no effect."), sent, cause);
    }
}
