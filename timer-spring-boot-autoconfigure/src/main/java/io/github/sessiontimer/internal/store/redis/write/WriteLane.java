package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends one shard's calls in batches. A call leaves at once if the {@link Window} has room. Calls that arrive while it
 * is full wait in order, and leave together when a batch is answered.
 *
 * <p>A call that has failed never takes effect afterwards. Its batch carries the time at which its oldest call gives
 * up, and Redis refuses it from then on. If a reply is lost before that time, the lane stops sending, lets its other
 * batches end, and fences the shard: it changes the epoch, which every batch must carry. Only then are the callers told.
 *
 * <p>Any thread may call in. State is guarded by the lane's lock, and nothing is sent or completed while that is held.
 */
public final class WriteLane {

    private static final Duration RETRY_PAUSE = Duration.ofMillis(25);

    /** How long a call waits once Redis has been away for a whole command timeout. */
    private static final long TIMEOUT_IN_OUTAGE = TimeUnit.MILLISECONDS.toNanos(200);

    private enum State {
        /** The next call has the shard prepared first. */
        UNPREPARED,
        /** The shard is being prepared, and fenced if any call is in doubt. */
        PREPARING,
        SENDING,
        /** A batch has failed. The lane prepares the shard again once the others have ended. */
        DRAINING,
        CLOSED
    }

    private final Shard shard;
    private final WaitingCallLimit limit;
    private final Scheduler scheduler;
    private final long callTimeout;
    private final Duration watchInterval;
    private final BooleanSupplier applicationStopped;

    /** Tells this lane's reservations from those of other instances. */
    private final String token =
            Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);

    private final CallQueue waiting = new CallQueue();
    private final Window window;

    /** Calls whose reply was lost, and whose callers wait for the fence. */
    private final CallQueue inDoubt = new CallQueue();

    private State state = State.UNPREPARED;
    private String epoch = "";
    private long accepted;
    private boolean watching;
    private @Nullable TimerStoreUnavailableException failure;
    private long failingSince;
    private volatile BiConsumer<TimerDefinition, Poll.Burial> burialListener = (timer, burial) -> {};

    public WriteLane(
            Shard shard,
            WaitingCallLimit limit,
            Scheduler scheduler,
            Duration callTimeout,
            Duration watchInterval,
            BooleanSupplier applicationStopped) {
        this.shard = shard;
        this.window = new Window(shard.confirmsWrites());
        this.limit = limit;
        this.scheduler = scheduler;
        this.callTimeout = callTimeout.toNanos();
        this.watchInterval = watchInterval;
        this.applicationStopped = applicationStopped;
    }

    public void onBurial(BiConsumer<TimerDefinition, Poll.Burial> listener) {
        burialListener = listener;
    }

    /** Returns a result for each of the change's commands, of which there is at least one. */
    public CompletableFuture<List<Object>> submit(Change change) {
        return submit(change, change.sentBack() instanceof Read.NeedsCalendar sentBack ? sentBack.read : null);
    }

    /** With a read of its entries, the change needs one trip to Redis, or none. */
    public CompletableFuture<List<Object>> submit(Change change, @Nullable Read read) {
        Call call = new Call(change, shard.redisTimeBy(System.nanoTime()));
        if (read == null || call.decide(read, shard.settings().instance())) {
            accept(call);
        } else {
            requireNonNull(call.decision).complete(burialListener);
        }
        return call.results;
    }

    private void accept(Call call) {
        if (!limit.admit(call)) {
            call.results.completeExceptionally(WaitingCallLimit.full());
            return;
        }
        boolean watch;
        synchronized (this) {
            call.position = ++accepted;
            waiting.addLast(call);
            watch = !watching;
            watching = true;
        }
        if (watch) {
            scheduler.after(watchInterval, this::failLateCalls);
        }
        advance();
    }

    /** Takes each step that the lane's state calls for. Called after every change of that state. */
    private void advance() {
        for (Runnable step = nextStep(); step != null; step = nextStep()) {
            step.run();
        }
    }

    private synchronized @Nullable Runnable nextStep() {
        if (state == State.DRAINING && window.isEmpty()) {
            state = State.PREPARING;
            return failure == null ? this::prepareAgain : () -> scheduler.after(RETRY_PAUSE, this::prepareAgain);
        }
        if (waiting.isEmpty()) {
            return null;
        }
        if (state == State.UNPREPARED) {
            state = State.PREPARING;
            return () -> whenPrepared(shard.epoch());
        }
        if (state == State.CLOSED) {
            List<Call> unsent = waiting.takeAll();
            return () -> fail(unsent, Failures.closed(false));
        }
        return state == State.SENDING && window.hasRoomFor(waiting.size()) ? nextBatch() : null;
    }

    private synchronized @Nullable Runnable nextBatch() {
        // Redis would refuse the batch for their sake, and under steady calls every batch after it as well.
        List<Call> nearlyLate = waiting.takeAcceptedBy(System.nanoTime() - (callTimeout - callTimeout / 8));
        if (!nearlyLate.isEmpty()) {
            return () -> fail(nearlyLate, unanswered(false, null));
        }
        List<Call> calls = waiting.takeBatch(window);
        if (calls.isEmpty()) {
            return null;
        }
        WriteBatch batch = new WriteBatch(calls, epoch);
        window.add(batch);
        return () -> send(batch);
    }

    /** Whatever is thrown on the way, even before the batch has left, ends in {@link #notAnswered}. */
    private void send(WriteBatch batch) {
        String instance = shard.settings().instance();
        long notAfter = shard.redisTimeBy(batch.calls.get(0).acceptedAt + callTimeout);
        var unused = CompletableFuture.completedFuture(batch)
                .thenCompose(
                        unsent -> shard.run(BatchRequest.of(batch, notAfter, token, instance), shard.confirmsWrites()))
                .thenApply(reply -> {
                    BatchReply answers = new BatchReply(reply, instance, burialListener);
                    return IntStream.range(0, batch.calls.size())
                            .mapToObj(place -> answers.nextOf(batch.calls.get(place), place))
                            .toList();
                })
                .whenComplete((answers, thrown) -> {
                    if (thrown == null) {
                        answered(batch, answers);
                    } else {
                        notAnswered(batch, Failures.ofCommand(thrown));
                    }
                });
    }

    private void answered(WriteBatch batch, List<BatchReply.Next> answers) {
        List<Call> done = new ArrayList<>(answers.size());
        List<Runnable> completions = new ArrayList<>(answers.size());
        synchronized (this) {
            window.remove(batch);
            window.noteAnswer(batch, System.nanoTime());
            List<Call> again = new ArrayList<>(0);
            for (int i = answers.size() - batch.awaited().size(); i < answers.size(); i++) {
                Call call = batch.calls.get(i);
                if (answers.get(i) instanceof BatchReply.Next.End end) {
                    done.add(call);
                    completions.add(end.completion());
                } else {
                    again.addAll(answers.get(i) instanceof BatchReply.Next.Split ? call.split() : List.of(call));
                }
            }
            waiting.insert(again);
        }
        limit.release(done);
        // Redis works on the next batch while this one's callers are woken.
        advance();
        completions.forEach(Runnable::run);
    }

    private void notAnswered(WriteBatch batch, SessionTimerException thrown) {
        List<Call> refused = List.of();
        synchronized (this) {
            window.remove(batch);
            moveTo(State.DRAINING);
            if (Failures.isUnprepared(thrown)) {
                waiting.insert(batch.awaited());
            } else if (thrown instanceof TimerStoreUnavailableException unavailable) {
                (unavailable.mayHaveHappened() ? inDoubt : waiting).insert(batch.awaited());
                noteFailure(unavailable);
            } else {
                refused = batch.awaited();
            }
        }
        fail(refused, thrown);
        advance();
    }

    /**
     * Goes on in an outage without any call, so that the first one after it finds a connection. A stopped application
     * must open no socket unasked, so there the lane rests until the next call.
     */
    private void prepareAgain() {
        boolean fence;
        synchronized (this) {
            if (state == State.CLOSED) {
                return;
            }
            fence = !inDoubt.isEmpty();
            if (!fence && waiting.isEmpty() && applicationStopped.getAsBoolean()) {
                state = State.UNPREPARED;
                failure = null;
                return;
            }
        }
        whenPrepared(shard.prepare(fence));
    }

    private void whenPrepared(CompletableFuture<String> preparation) {
        var unused = preparation.whenComplete((newEpoch, thrown) -> {
            if (thrown == null) {
                prepared(newEpoch);
            } else {
                notPrepared(Failures.ofCommand(thrown));
            }
        });
    }

    private void prepared(String newEpoch) {
        List<Call> fenced;
        TimerStoreUnavailableException cause;
        synchronized (this) {
            moveTo(State.SENDING);
            epoch = newEpoch;
            fenced = inDoubt.takeAll();
            cause = failure;
            failure = null;
        }
        fail(fenced, unanswered(true, cause));
        advance();
    }

    private void notPrepared(SessionTimerException thrown) {
        boolean again;
        List<Call> refused;
        synchronized (this) {
            if (thrown instanceof TimerStoreUnavailableException unavailable) {
                noteFailure(unavailable);
            } else {
                failure = null;
            }
            // No call should wait for a Redis that is known to be down, or that has refused this configuration.
            refused = failure == null || isInOutage(System.nanoTime()) ? waiting.takeAll() : List.of();
            again = failure != null || !inDoubt.isEmpty();
            moveTo(again ? State.PREPARING : State.UNPREPARED);
        }
        fail(refused, thrown instanceof TimerStoreUnavailableException ? unanswered(false, thrown) : thrown);
        if (again) {
            scheduler.after(RETRY_PAUSE, this::prepareAgain);
        }
    }

    /** Runs every watch interval, for as long as there are calls. */
    private void failLateCalls() {
        long now = System.nanoTime();
        List<Call> sent = new ArrayList<>();
        List<Call> unsent;
        TimerStoreUnavailableException cause;
        boolean again;
        synchronized (this) {
            sent.addAll(window.giveUpAcceptedBy(now - callTimeout));
            sent.addAll(inDoubt.takeAcceptedBy(now - callTimeout));
            unsent = waiting.takeAcceptedBy(
                    now - (isInOutage(now) ? Math.min(callTimeout, TIMEOUT_IN_OUTAGE) : callTimeout));
            cause = failure;
            again = !window.isEmpty() || !inDoubt.isEmpty() || !waiting.isEmpty();
            watching = again;
        }
        if (!sent.isEmpty() || !unsent.isEmpty()) {
            fail(sent, unanswered(true, cause));
            fail(unsent, unanswered(false, cause));
        }
        if (again) {
            scheduler.after(watchInterval, this::failLateCalls);
        }
    }

    /**
     * Fails the calls that wait, and fences those that have been sent. The future completes when none of them can take
     * effect any more: after the fence or, if Redis does not answer that either, when their time is up.
     */
    public CompletableFuture<?> close() {
        List<Call> sent;
        synchronized (this) {
            state = State.CLOSED;
            sent = Stream.concat(window.awaitedCalls().stream(), inDoubt.toList().stream())
                    .toList();
        }
        advance();
        if (!sent.isEmpty()) {
            var unused = shard.fenceAtClose().thenRun(this::failSentCalls);
        }
        return CompletableFuture.allOf(sent.stream().map(call -> call.results).toArray(CompletableFuture[]::new))
                .handle((all, thrown) -> this);
    }

    private void failSentCalls() {
        List<Call> sent;
        synchronized (this) {
            sent = new ArrayList<>(window.giveUpAcceptedBy(System.nanoTime()));
            sent.addAll(inDoubt.takeAll());
        }
        fail(sent, Failures.closed(true));
    }

    private synchronized void moveTo(State next) {
        if (state != State.CLOSED) {
            state = next;
        }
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

    private void fail(List<Call> calls, SessionTimerException reason) {
        limit.release(calls);
        calls.forEach(call -> call.fail(reason));
    }

    private static TimerStoreUnavailableException unanswered(boolean sent, @Nullable SessionTimerException cause) {
        String why = cause == null ? "Redis did not answer within session-timer.command-timeout" : cause.getMessage();
        return new TimerStoreUnavailableException(
                why + (sent ? ". The call may have taken effect." : ". The call has had no effect."), sent, cause);
    }
}
