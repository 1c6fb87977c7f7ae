package io.github.sessiontimer.benchmarks.subject;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Stops pending timers at random and starts them again, as chat messages do, and leaves them all pending. Sessions are
 * dealt into lanes that no two callers share, so every call must take effect; one that does not has lost a timer.
 */
final class StopStartLoad {

    private static final int TIMED_THREADS = 16;

    private final Timers timers;
    private final CallerThreads callers = new CallerThreads();

    StopStartLoad(Timers timers) {
        this.timers = timers;
    }

    CallCount blocking(long pending, int threads, long millis) throws InterruptedException, ExecutionException {
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        return callers.run(threads, (lane, began) -> {
            long calls = 0;
            while (System.nanoTime() - began < nanos) {
                stopAndStart(randomSession(pending, lane, threads));
                calls += 2;
            }
            return calls;
        });
    }

    private void stopAndStart(String id) {
        SessionIds.require(timers.stop(id), "stop", id);
        SessionIds.require(timers.start(id), "start", id);
    }

    /**
     * Makes {@code perSecond} calls a second, and returns the milliseconds that each took. Each thread calls once in
     * every period, at a random moment of it, so that calls meet each other as those of unrelated requests do.
     */
    double[] timed(long pending, int perSecond, long millis) throws InterruptedException, ExecutionException {
        long periodMicros = 1_000_000L * TIMED_THREADS / perSecond;
        int callsEach = (int) (millis * 1000 / periodMicros / 2 * 2);
        double[] took = new double[callsEach * TIMED_THREADS];
        long first = WallClock.now() + periodMicros;
        callers.run(TIMED_THREADS, (lane, began) -> {
            String id = "";
            for (int call = 0; call < callsEach; call++) {
                boolean stop = call % 2 == 0;
                id = stop ? randomSession(pending, lane, TIMED_THREADS) : id;
                WallClock.sleepUntil(first
                        + call * periodMicros
                        + ThreadLocalRandom.current().nextLong(periodMicros));
                long called = System.nanoTime();
                SessionIds.require(stop ? timers.stop(id) : timers.start(id), stop ? "stop" : "start", id);
                took[lane * callsEach + call] = (System.nanoTime() - called) / 1e6;
            }
            return callsEach;
        });
        return took;
    }

    /** Each batch starts what the batch before it stopped, so that no batch holds two calls that cancel out. */
    CallCount pipelined(long pending, long millis) {
        Pipeline pipeline = timers.pipeline().orElseThrow();
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        List<CompletionStage<?>> batch = new ArrayList<>();
        String[] stopped = new String[Pipeline.DEPTH / 2];
        long began = System.nanoTime();
        long batches = 0;
        do {
            swap(pipeline, pending, (int) (batches++ % 2), stopped, batch);
            pipeline.finish(batch);
        } while (System.nanoTime() - began < nanos);
        for (String id : stopped) {
            batch.add(pipeline.start(id));
        }
        pipeline.finish(batch);
        return CallCount.since(began, batches * Pipeline.DEPTH);
    }

    private static void swap(
            Pipeline pipeline, long pending, int parity, String[] stopped, List<CompletionStage<?>> batch) {
        for (int i = 0; i < stopped.length; i++) {
            if (stopped[i] != null) {
                batch.add(pipeline.start(stopped[i]));
            }
            stopped[i] = randomSession(pending, 2 * i + parity, Pipeline.DEPTH);
            batch.add(pipeline.stop(stopped[i]));
        }
    }

    private static String randomSession(long pending, int lane, int lanes) {
        return SessionIds.id(ThreadLocalRandom.current().nextLong(pending / lanes) * lanes + lane);
    }
}
