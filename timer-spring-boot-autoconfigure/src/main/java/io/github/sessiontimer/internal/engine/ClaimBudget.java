package io.github.sessiontimer.internal.engine;

import java.util.List;
import java.util.Objects;

/**
 * How much more this instance should claim, at one moment.
 *
 * <p>Each worker has one {@linkplain TimerQueue#HORIZON horizon} to give, and each delivery that is running, waiting or
 * asked for takes its timer's average share of one. So slow handlers get no more than the free workers, quick ones get
 * whole batches, and no instance hoards. What a lower priority has waiting does not count, since it will be overtaken.
 */
final class ClaimBudget {

    private final List<TimerQueue> queues;
    private final int workers;
    private final int batchSize;
    private final double[] runningLoad;
    private final int[] expected;

    ClaimBudget(List<TimerQueue> queues, Workers pool, int batchSize, long now) {
        this.queues = queues;
        this.workers = pool.size();
        this.batchSize = batchSize;
        this.runningLoad = new double[queues.size()];
        this.expected = new int[queues.size()];
        for (Worker worker : pool.running()) {
            TimerQueue queue = Objects.requireNonNull(worker.delivery).feed.queue;
            runningLoad[queues.indexOf(queue)] += now - worker.begunAt > TimerQueue.HORIZON ? 1 : queue.cost();
        }
        for (int i = 0; i < expected.length; i++) {
            expected[i] = queues.get(i).waiting.size();
            for (TimerShard feed : queues.get(i).feeds) {
                // A shard that is slow to answer does not keep its room from the others.
                if (feed.inFlight != null && now - feed.sentAt < TimerQueue.HORIZON) {
                    expected[i] += feed.inFlight.room();
                }
            }
        }
    }

    /** Returns the room for one poll of this timer, and counts it as taken. */
    int reserve(TimerQueue queue) {
        double free = workers;
        for (int i = 0; i < expected.length; i++) {
            TimerQueue other = queues.get(i);
            free -= runningLoad[i];
            if (other.timer.priority() >= queue.timer.priority()) {
                free -= expected[i] * other.cost();
            }
        }
        int own = queues.indexOf(queue);
        free = Math.min(free, queue.timer.concurrency() - runningLoad[own] - expected[own] * queue.cost());

        // Three batches: one for the workers, one on its way, and one that the store prepares.
        int most = queue.timer.ordered() ? 1 : Math.min(batchSize, 3 * batchSize - expected[own]);
        int room = (int) Math.max(0, Math.min(most, Math.ceil(free / queue.cost() - 1e-6)));
        expected[own] += room;
        return room;
    }
}
