package io.github.sessiontimer.benchmarks.subject;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs a loop on many threads that set off together. The threads are kept, as a web server keeps its own. */
final class CallerThreads {

    interface Member {
        /** Returns how many calls it made. */
        long run(int index, long beganNanos);
    }

    private final ExecutorService pool = Executors.newCachedThreadPool();
    private volatile long began;

    CallCount run(int threads, Member member) throws InterruptedException, ExecutionException {
        CountDownLatch ready = new CountDownLatch(threads);
        CountDownLatch go = new CountDownLatch(1);
        List<Future<Long>> members = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int index = i;
            members.add(pool.submit(() -> {
                ready.countDown();
                go.await();
                return member.run(index, began);
            }));
        }
        ready.await();
        began = System.nanoTime();
        go.countDown();
        long calls = 0;
        for (Future<Long> each : members) {
            calls += each.get();
        }
        return CallCount.since(began, calls);
    }
}
