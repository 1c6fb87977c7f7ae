package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The expiries of one timer in one shard, which are stored in order. Used by the {@link ExpiryWriter}'s thread alone. */
final class ExpiryQueue {

    static final long RETRY_PAUSE = TimeUnit.MILLISECONDS.toNanos(200);

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    /**
     * An expiry that is older than this is given up. The store may have forgotten that another instance has imported
     * it, and would deliver it twice.
     */
    private static final long MAX_AGE = Mark.REMEMBERED.toNanos() / 2;

    private record HeldExpiry(Expiry expiry, long checkpointsBefore) {}

    private record SentExpiry(HeldExpiry held, CompletableFuture<Boolean> answer) {}

    private final RedisTimerStore store;
    private final Consumer<Expiry> onStored;
    private final Consumer<Expiry> onLost;
    private final Deque<HeldExpiry> waiting = new ArrayDeque<>();
    private final List<SentExpiry> sent = new ArrayList<>();

    /** The segments of which this queue has given up an expiry. See {@link BeaconSegment#abandoned}. */
    private final Set<BeaconSegment> abandoned = Collections.newSetFromMap(new WeakHashMap<>());

    private CompletableFuture<?> answered = CompletableFuture.completedFuture(null);
    private boolean failing;
    private long retryAt;

    ExpiryQueue(RedisTimerStore store, Consumer<Expiry> onStored, Consumer<Expiry> onLost) {
        this.store = store;
        this.onStored = onStored;
        this.onLost = onLost;
    }

    /**
     * While memory is short, a queue whose writes fail gives up new expiries, to leave the memory to the other queues.
     */
    void add(Expiry expiry, long checkpointsBefore, boolean memoryIsShort) {
        if (failing && memoryIsShort) {
            abandoned.add(expiry.segment());
        }
        if (abandoned.contains(expiry.segment())) {
            onLost.accept(expiry);
        } else {
            waiting.add(new HeldExpiry(expiry, checkpointsBefore));
        }
    }

    /** Returns whether it holds an expiry from before the checkpoint with this number, counted from 0. */
    boolean holdsUp(long checkpoint) {
        HeldExpiry oldest = sent.isEmpty() ? waiting.peek() : sent.get(0).held();
        return oldest != null && oldest.checkpointsBefore() <= checkpoint;
    }

    /** Sends the next batch if the last one has been answered. Never waits for Redis. */
    void advance(int maxInFlight, Runnable onAnswer) {
        if (!answered.isDone()) {
            return;
        }
        if (!sent.isEmpty()) {
            takeAnswers();
        }
        if (!waiting.isEmpty() && (!failing || System.nanoTime() - retryAt >= 0)) {
            send(maxInFlight);
            answered = CompletableFuture.allOf(
                    sent.stream().map(SentExpiry::answer).toArray(CompletableFuture<?>[]::new));
            var unused = answered.whenComplete((all, failure) -> onAnswer.run());
        }
    }

    /** Each import names the one before it in its segment, so that the store refuses it if that one has failed. */
    private void send(int maxInFlight) {
        long now = System.nanoTime();
        Map<BeaconSegment, Long> last = new HashMap<>();
        while (sent.size() < maxInFlight && !waiting.isEmpty()) {
            HeldExpiry held = waiting.remove();
            Expiry expiry = held.expiry();
            BeaconSegment segment = expiry.segment();
            if (now - segment.notBefore >= MAX_AGE) {
                onLost.accept(expiry);
                continue;
            }
            long after = last.getOrDefault(segment, 0L);
            last.put(segment, expiry.position());
            Command.Start start = expiry.start();
            Change change = Change.of(expiry.sessionId(), List.of(new Command.MakeWay(start.timer(), true), start));
            Mark mark = Mark.inSeries(
                    KeyExpiries.LEDGER, start.timer().storedAs() + " " + segment.beacon, expiry.position(), after);
            sent.add(new SentExpiry(held, store.applyOnce(change.marked(mark))));
        }
    }

    /** Releases the expiries that have been stored, and puts those that have failed back at the front of the queue. */
    private void takeAnswers() {
        Deque<HeldExpiry> failed = new ArrayDeque<>();
        for (SentExpiry call : sent) {
            Expiry expiry = call.held().expiry();
            try {
                call.answer().join();
                onStored.accept(expiry);
            } catch (CompletionException e) {
                if (!failing && failed.isEmpty()) {
                    log.warn(("Expired keys of the timer '%s' in shard %d cannot be stored as timeouts now, and are"
                                    + " held for up to 5 minutes. %s")
                            .formatted(
                                    expiry.start().timer().name(), store.shardOf(expiry.sessionId()), e.getMessage()));
                }
                failed.add(call.held());
            }
        }
        sent.clear();
        failed.descendingIterator().forEachRemaining(waiting::addFirst);
        failing = !failed.isEmpty();
        retryAt = System.nanoTime() + RETRY_PAUSE;
    }
}
