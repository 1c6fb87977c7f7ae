package io.github.sessiontimer.benchmarks.subject;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;

/** The handler of every system: it notes which session timed out and when. The harness does the checking. */
public final class DeliveryLog {

    /** One call of the handler, at a time of {@link WallClock}. */
    public record HandlerCall(long session, long at) {}

    private record Entry(String sessionId, long at) {}

    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();
    private final LongAdder count = new LongAdder();

    public void record(String sessionId) {
        entries.add(new Entry(sessionId, WallClock.now()));
        count.increment();
    }

    long count() {
        return count.sum();
    }

    List<HandlerCall> drain() {
        List<HandlerCall> deliveries = new ArrayList<>();
        for (Entry entry = entries.poll(); entry != null; entry = entries.poll()) {
            deliveries.add(new HandlerCall(SessionIds.number(entry.sessionId()), entry.at()));
        }
        count.add(-deliveries.size());
        return deliveries;
    }
}
