package io.github.sessiontimer.internal.store.redis.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The batches that one lane has in flight. Guarded by the lane's lock.
 *
 * <p>No session is in two of them. So a batch that is sent again, after {@code NOSCRIPT} or a redirect, may arrive after
 * later batches without overtaking or being overtaken by anything that matters.
 *
 * <p>The window is as wide as the network needs. Over a long round trip, a call that waited for the batch before it
 * would take twice as long. Over a short one, more batches would only be smaller, and each costs Redis a script.
 */
final class Window {

    static final int MAX_BATCHES = 16;

    /** The window has one batch for each such span of the shortest round trip. */
    private static final long ROUND_TRIP_PER_BATCH = TimeUnit.MICROSECONDS.toNanos(250);

    /** The next batch waits until it has one call for each so many that are in flight. */
    private static final int IN_FLIGHT_PER_WAITING = 4;

    /** So many calls are worth a script of their own, however short the round trip is. */
    private static final int LARGE_BATCH = 16;

    /** How long a round trip is remembered as the shortest, so that the window widens if the network gets slower. */
    private static final long SHORTEST_KEPT_FOR = TimeUnit.SECONDS.toNanos(10);

    private final int maxBatches;
    private final List<WriteBatch> batches = new ArrayList<>();
    private final Set<String> sessions = new HashSet<>();

    /** The one batch that may hold calls that are ordered across sessions. */
    private boolean hasOrderedCalls;

    private long endedBatches;
    private long shortestRoundTrip = Long.MAX_VALUE;
    private long shortestInPeriod = Long.MAX_VALUE;
    private long periodBeganAt = System.nanoTime();

    /**
     * @param confirmsWrites whether each batch ends with {@code WAIT}. That blocks the connection, so further batches would
     *     only queue up, each for a trip to the replicas of its own. One at a time, all waiting calls share a trip.
     */
    Window(boolean confirmsWrites) {
        this.maxBatches = confirmsWrites ? 1 : MAX_BATCHES;
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    long endedBatches() {
        return endedBatches;
    }

    /** Returns whether so many waiting calls should leave now, rather than when a batch is answered. */
    boolean hasRoomFor(int waitingCalls) {
        if (batches.isEmpty()) {
            return true;
        }
        // Redis would stand idle while a reply is read and the next batch is written.
        if (batches.size() == 1 && maxBatches > 1 && waitingCalls >= Math.max(LARGE_BATCH, sessions.size() * 3 / 4)) {
            return true;
        }
        return batches.size() < Math.min(maxBatches, shortestRoundTrip / ROUND_TRIP_PER_BATCH)
                && waitingCalls >= sessions.size() / IN_FLIGHT_PER_WAITING;
    }

    /** Returns whether the call has to wait for one that is in flight. */
    boolean holdsBack(Call call) {
        return sessions.contains(call.sessionId) || (hasOrderedCalls && call.isOrderedAcrossSessions());
    }

    void add(WriteBatch batch) {
        batches.add(batch);
        for (Call call : batch.calls) {
            sessions.add(call.sessionId);
            hasOrderedCalls |= call.isOrderedAcrossSessions();
        }
    }

    void remove(WriteBatch batch) {
        batches.remove(batch);
        endedBatches++;
        for (Call call : batch.calls) {
            sessions.remove(call.sessionId);
            hasOrderedCalls = hasOrderedCalls && !call.isOrderedAcrossSessions();
        }
    }

    void noteAnswer(WriteBatch batch, long now) {
        shortestInPeriod = Math.min(shortestInPeriod, now - batch.sentAt);
        shortestRoundTrip = Math.min(shortestRoundTrip, shortestInPeriod);
        if (now - periodBeganAt > SHORTEST_KEPT_FOR) {
            shortestRoundTrip = shortestInPeriod;
            shortestInPeriod = Long.MAX_VALUE;
            periodBeganAt = now;
        }
    }

    List<Call> awaitedCalls() {
        return batches.stream().flatMap(batch -> batch.awaited().stream()).toList();
    }

    /** Stops waiting for the calls that were accepted by this time, and returns them. Their batches stay in flight. */
    List<Call> giveUpAcceptedBy(long nanoTime) {
        List<Call> calls = new ArrayList<>();
        batches.forEach(batch -> calls.addAll(batch.giveUpAcceptedBy(nanoTime)));
        return calls;
    }
}
