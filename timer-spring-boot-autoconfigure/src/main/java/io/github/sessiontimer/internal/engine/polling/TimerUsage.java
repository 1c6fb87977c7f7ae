package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.GroupLoad;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What one timer has taken of a {@link ClaimBudget}. */
final class TimerUsage {

    private final TimerQueue queue;

    /** In workers. */
    private final Map<String, Double> runningByGroup = new HashMap<>();

    /** In workers. */
    double running;

    /** Deliveries that have been asked for, or that wait and are within their group's limit. */
    int expected;

    /** Those of them that may take the worker which the timer keeps for groups that hold none. */
    int firsts;

    long bytes;

    /** The payloads of its running deliveries. */
    long runningBytes;

    TimerUsage(TimerQueue queue) {
        this.queue = queue;
    }

    void countRunning(Delivery delivery, long runningFor) {
        double workers = runningFor > TimerQueue.HORIZON ? 1 : queue.cost();
        running += workers;
        runningBytes += delivery.payloadBytes();
        runningByGroup.merge(delivery.groupName(), workers, Double::sum);
    }

    /** Comes after all that runs has been counted. */
    void countWaiting() {
        boolean keepsWorker = queue.keptForGroups() > 0;
        for (GroupLoad group : queue.line) {
            int waiting = Math.min(group.waiting.size(), deliveriesWithinLimit(group.name));
            expected += waiting;
            firsts += !keepsWorker ? waiting : group.running == 0 ? 1 : 0;
        }
        bytes += queue.waitingBytes;
    }

    void countAskedFor(int room) {
        expected += room;
        firsts += room;
    }

    /** Returns how many of the timer's deliveries so many workers can begin within the horizon. */
    int deliveriesFor(double workers) {
        return (int) Math.max(0, Math.ceil(workers / queue.cost() - 1e-6));
    }

    /** Returns the workers that so many deliveries add to the running ones, within the timer's concurrency. */
    double workersFor(int deliveries) {
        return Math.max(0, Math.min(queue.concurrency - running, deliveries * queue.cost()));
    }

    /** Returns rooms that hold each group to the timer's {@code group-concurrency}. */
    GroupRooms roomsWithinLimit() {
        if (queue.timer.groupConcurrency() == 0) {
            return rooms(Poll.MAX_BATCH, Map.of());
        }
        return rooms(
                deliveriesFor(queue.timer.groupConcurrency()),
                byGroup(group -> Math.max(0, deliveriesWithinLimit(group.name) - group.waiting.size())));
    }

    /** Returns rooms for one delivery of each group that the instance holds nothing of. */
    GroupRooms roomsForFirsts() {
        return rooms(1, byGroup(group -> 0));
    }

    private GroupRooms rooms(int usual, Map<String, Integer> named) {
        Map<String, Integer> held = new HashMap<>();
        // A quick handler ends before these claims begin. Counting it whole would leave the shares to chance.
        runningByGroup.forEach((name, workers) -> held.put(name, (int) workers.doubleValue()));
        return new GroupRooms(usual, named, held);
    }

    private Map<String, Integer> byGroup(Function<GroupLoad, Integer> room) {
        return queue.groups.values().stream().collect(Collectors.toMap(group -> group.name, room));
    }

    private int deliveriesWithinLimit(String group) {
        int limit = queue.timer.groupConcurrency();
        return limit == 0 ? Integer.MAX_VALUE : deliveriesFor(limit - runningByGroup.getOrDefault(group, 0.0));
    }
}
