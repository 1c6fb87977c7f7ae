package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.store.Command;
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
 * Holds the expiries that have been heard, in bounded memory, and puts them into the store on one thread. Each timer has
 * a {@link ExpiryQueue} for each shard, so one that fails or is slow holds up no other.
 */
final class Forwarder implements Runnable {

    private static final long MAX_BYTES = 64L << 20;

    /** The calls that are under way at once, shared among the lanes. */
    private static final int WINDOW = 1000;

    private record Destination(String timer, int shard) {}

    private final RedisTimerStore store;
    private final long maxBytes;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicBoolean lost = new AtomicBoolean();

    /** What other threads ask of the forwarder's, which alone uses the fields below. */
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

    private final Map<Destination, ExpiryQueue> lanes = new HashMap<>();
    private final Queue<Runnable> checkpoints = new ArrayDeque<>();
    private long checkpointsPassed;

    Forwarder(RedisTimerStore store) {
        this(store, MAX_BYTES);
    }

    Forwarder(RedisTimerStore store, long maxBytes) {
        this.store = store;
        this.maxBytes = maxBytes;
    }

    /** Takes the span's latest expiry. Called on the connection's thread, and never blocks. */
    void offer(Command.Start start, String sessionId, Span span) {
        Expiry expiry = new Expiry(start, sessionId, span, span.count);
        if (span.abandoned || bytes.get() + expiry.bytes() > maxBytes) {
            span.abandoned = true;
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
            // What is still held lies after the watermark, and so becomes part of a gap unless another instance has it.
        }
    }

    private void step() throws InterruptedException {
        Runnable first = inbox.poll(ExpiryQueue.RETRY_PAUSE, TimeUnit.NANOSECONDS);
        if (first != null) {
            List<Runnable> tasks = new ArrayList<>(List.of(first));
            inbox.drainTo(tasks, WINDOW - 1);
            tasks.forEach(Runnable::run);
        }
        for (ExpiryQueue lane : lanes.values()) {
            lane.advance(Math.max(1, WINDOW / lanes.size()), this::wake);
        }
        while (!checkpoints.isEmpty() && lanes.values().stream().noneMatch(lane -> lane.holdsUp(checkpointsPassed))) {
            checkpointsPassed++;
            checkpoints.remove().run();
        }
    }

    private void wake() {
        inbox.add(() -> {});
    }

    private void route(Expiry expiry) {
        Destination destination =
                new Destination(expiry.start().timer().name(), store.access().shardOf(expiry.sessionId()));
        lanes.computeIfAbsent(destination, unused -> new ExpiryQueue(store, this::release, this::giveUp))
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
