package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Calls in the order in which their lane accepted them. Guarded by the lane's lock. */
final class CallQueue {

    /** Keeps the search for a batch short while one session has very many calls waiting. */
    private static final int MAX_PASSED_OVER = 256;

    private final Deque<Call> calls = new ArrayDeque<>();

    /** The window's count of ended batches when a search last gave up with nothing. More calls do not change that. */
    private long blockedAt = -1;

    int size() {
        return calls.size();
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    void addLast(Call call) {
        calls.addLast(call);
    }

    /** Puts earlier calls, back into their places. */
    void insert(List<Call> earlier) {
        if (earlier.isEmpty()) {
            return;
        }
        List<Call> front = new ArrayList<>(earlier);
        long last = earlier.stream().mapToLong(call -> call.position).max().orElseThrow();
        while (!calls.isEmpty() && calls.getFirst().position < last) {
            front.add(calls.removeFirst());
        }
        front.sort(Comparator.comparingLong((Call call) -> call.position).reversed());
        front.forEach(calls::addFirst);
    }

    /**
     * Takes as many calls as hold Redis for a millisecond or two, and passes over those that the window holds back.
     * A later call for a session in the batch follows the first if it can. Otherwise it is passed over, with all the
     * session's calls behind it, so each session keeps its order.
     */
    List<Call> takeBatch(Window window) {
        if (blockedAt == window.endedBatches()) {
            return List.of();
        }
        List<Call> batch = new ArrayList<>();
        List<Call> passedOver = new ArrayList<>(0);
        Map<String, Call> leaders = new HashMap<>();
        Set<String> heldBack = new HashSet<>(0);
        Set<String> timers = new HashSet<>(4);
        int weight = 0;
        int bytes = 0;
        while (!calls.isEmpty()) {
            Call call = calls.getFirst();
            weight += call.weight();
            bytes += call.bytes;
            call.timers.forEach(timer -> timers.add(timer.name()));
            if (!batch.isEmpty()
                    && (weight > Poll.MAX_BATCH || bytes > Poll.MAX_BYTES || timers.size() > Shard.MAX_TIMERS)) {
                break;
            }
            Call leader = leaders.get(call.sessionId);
            if (leader == null && !window.holdsBack(call)) {
                leaders.put(call.sessionId, call);
                batch.add(calls.removeFirst());
            } else if (leader != null && !heldBack.contains(call.sessionId) && leader.lead(call)) {
                calls.removeFirst();
            } else if (call.isOrderedAcrossSessions() || passedOver.size() == MAX_PASSED_OVER) {
                break;
            } else {
                weight -= call.weight();
                bytes -= call.bytes;
                heldBack.add(call.sessionId);
                passedOver.add(calls.removeFirst());
            }
        }
        blockedAt = batch.isEmpty() && !calls.isEmpty() ? window.endedBatches() : -1;
        insert(passedOver);
        return batch;
    }

    List<Call> takeAcceptedBy(long nanoTime) {
        List<Call> taken = new ArrayList<>(0);
        while (!calls.isEmpty() && nanoTime - calls.getFirst().acceptedAt >= 0) {
            taken.add(calls.removeFirst());
            blockedAt = -1;
        }
        return taken;
    }

    List<Call> takeAll() {
        List<Call> taken = List.copyOf(calls);
        calls.clear();
        blockedAt = -1;
        return taken;
    }

    List<Call> toList() {
        return List.copyOf(calls);
    }
}
