package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Holds the expiries that have been heard, in bounded memory, and puts them into the store in order on one thread. */
final class Forwarder implements Runnable {

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    private static final long MAX_BYTES = 64L << 20;
    private static final int BYTES_PER_EXPIRY = 112;
    private static final int WINDOW = 1000;
    private static final long RETRY_PAUSE_MILLIS = 200;

    /** Beyond this, the store may have forgotten that another instance has brought the same expiry. */
    private static final long MAX_AGE = Command.Import.REMEMBERED.toNanos() / 2;

    private sealed interface Item {}

    private record Expiry(Command.Start start, String sessionId, Span span, long position) implements Item {

        long bytes() {
            return BYTES_PER_EXPIRY + 2L * sessionId.length();
        }
    }

    private record Checkpoint(Runnable reached) implements Item {}

    /** What the store keeps one mark for. */
    private record Series(String timer, Span span, int shard) {}

    private final RedisTimerStore store;
    private final long maxBytes;
    private final BlockingQueue<Item> queue = new LinkedBlockingQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicBoolean lost = new AtomicBoolean();
    private boolean failing;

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
            queue.add(expiry);
        }
    }

    /** Runs the action once all that has been offered so far is in the store, or has been given up. */
    void whenStored(Runnable action) {
        queue.add(new Checkpoint(action));
    }

    /** Returns whether an expiry has been given up since the last call. */
    boolean takeLoss() {
        return lost.getAndSet(false);
    }

    @Override
    public void run() {
        try {
            while (!Thread.interrupted()) {
                List<Item> window = new ArrayList<>(List.of(queue.take()));
                queue.drainTo(window, WINDOW - 1);
                forward(window);
            }
        } catch (InterruptedException stopped) {
            // What is still held lies after the watermark, and so becomes part of a gap unless another instance has it.
        }
    }

    private void forward(List<Item> window) throws InterruptedException {
        List<Expiry> unsent = window.stream()
                .filter(Expiry.class::isInstance)
                .map(Expiry.class::cast)
                .toList();
        for (unsent = send(unsent); !unsent.isEmpty(); unsent = send(unsent)) {
            Thread.sleep(RETRY_PAUSE_MILLIS);
        }
        for (Item item : window) {
            if (item instanceof Expiry expiry) {
                bytes.addAndGet(-expiry.bytes());
            } else if (item instanceof Checkpoint checkpoint) {
                checkpoint.reached().run();
            }
        }
    }

    /** Returns those that have to be sent again. Each names the one before it, so that none can overtake a failed one. */
    private List<Expiry> send(List<Expiry> expiries) throws InterruptedException {
        long now = System.nanoTime();
        List<Expiry> fresh = expiries.stream()
                .filter(expiry -> now - expiry.span().notBefore < MAX_AGE)
                .toList();
        if (fresh.size() < expiries.size()) {
            lost.set(true);
        }
        Map<Series, Long> last = new HashMap<>();
        List<CompletableFuture<Boolean>> calls = new ArrayList<>();
        for (Expiry expiry : fresh) {
            Command.Start start = expiry.start();
            Series series = new Series(
                    start.timer().name(), expiry.span(), store.access().shardOf(expiry.sessionId()));
            long after = last.getOrDefault(series, 0L);
            last.put(series, expiry.position());
            calls.add(store.apply(
                    expiry.sessionId(),
                    new Command.Import(start.timer(), expiry.span().beacon, expiry.position(), after, start)));
        }
        return failedOf(fresh, calls);
    }

    private List<Expiry> failedOf(List<Expiry> sent, List<CompletableFuture<Boolean>> calls)
            throws InterruptedException {
        List<Expiry> failed = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            try {
                calls.get(i).get();
            } catch (ExecutionException e) {
                if (!failing) {
                    log.warn("Expired keys cannot be stored as timeouts now, and are held for up to 5 minutes. "
                            + e.getMessage());
                }
                failing = true;
                failed.add(sent.get(i));
            }
        }
        failing = !failed.isEmpty();
        return failed;
    }
}
