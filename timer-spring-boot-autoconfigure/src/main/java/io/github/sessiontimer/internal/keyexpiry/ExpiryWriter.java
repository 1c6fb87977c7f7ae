package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Holds the expiries that have been heard, in bounded memory, and writes them to the store on one thread. There is an
 * {@link ExpiryQueue} for each timer and shard, so a shard that fails or is slow holds up no other.
 */
final class ExpiryWriter implements Runnable {

    private static final long MAX_BYTES = 64L << 20;

    /** The most calls in flight at once. The queues get equal shares. */
    private static final int MAX_IN_FLIGHT = 1000;

    private record Destination(String timer, int shard) {}

    private final RedisTimerStore store;
    private final long maxBytes;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicBoolean lost = new AtomicBoolean();

    /** Tasks that other threads hand to the writer's thread. Only that thread uses the fields below. */
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

    private final Map<Destination, ExpiryQueue> queues = new HashMap<>();
    private final Queue<Runnable> checkpoints = new ArrayDeque<>();
    private long checkpointsPassed;

    ExpiryWriter(RedisTimerStore store) {
        this(store, MAX_BYTES);
    }

    ExpiryWriter(RedisTimerStore store, long maxBytes) {
        this.store = store;
        this.maxBytes = maxBytes;
    }

    /** Takes the segment's latest expiry. Called on the connection's thread, and never blocks. */
    void offer(Command.Start start, String sessionId, BeaconSegment segment) {
        Expiry expiry = new Expiry(start, sessionId, segment, segment.count);
        if (segment.abandoned || bytes.get() + expiry.bytes() > maxBytes) {
            segment.abandoned = true;
            lost.set(true);
        } else {
            bytes.addAndGet(expiry.bytes());
            inbox.add(() -> route(expiry));
        }
    }

    /** Runs the action once all that has been offered so far is in the store, or has been given up. */
    void whenStored(Runnable action) {
        inbox.add(() -> checkpoints.add(action));
    }

    /** Returns whether an expiry has been given up since the last call. */
    boolean takeLoss() {
        return lost.getAndSet(false);
    }

    @Override
    public void run() {
        try {
            while (!Thread.interrupted()) {
                step();
            }
        } catch (InterruptedException stopped) {
            // The expiries that are still held are later than the time up to which all count as heard. They become part
            // of a gap, unless another instance has stored them.
        }
    }

    private void step() throws InterruptedException {
        Runnable first = inbox.poll(ExpiryQueue.RETRY_PAUSE, TimeUnit.NANOSECONDS);
        if (first != null) {
            List<Runnable> tasks = new ArrayList<>(List.of(first));
            inbox.drainTo(tasks, MAX_IN_FLIGHT - 1);
            tasks.forEach(Runnable::run);
        }
        for (ExpiryQueue queue : queues.values()) {
            queue.advance(Math.max(1, MAX_IN_FLIGHT / queues.size()), this::wake);
        }
        while (!checkpoints.isEmpty()
                && queues.values().stream().noneMatch(queue -> queue.holdsUp(checkpointsPassed))) {
            checkpointsPassed++;
            checkpoints.remove().run();
        }
    }

    private void wake() {
        inbox.add(() -> {});
    }

    private void route(Expiry expiry) {
        Destination destination = new Destination(expiry.start().timer().name(), store.shardOf(expiry.sessionId()));
        queues.computeIfAbsent(destination, unused -> new ExpiryQueue(store, this::release, this::giveUp))
                .add(expiry, checkpointsPassed + checkpoints.size(), bytes.get() > maxBytes / 4 * 3);
    }

    private void release(Expiry expiry) {
        bytes.addAndGet(-expiry.bytes());
    }

    private void giveUp(Expiry expiry) {
        lost.set(true);
        release(expiry);
    }
}
