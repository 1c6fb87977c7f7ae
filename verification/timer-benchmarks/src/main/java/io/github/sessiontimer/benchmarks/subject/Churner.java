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
final class Churner {

    private final Timers timers;
    private final Crowd crowd = new Crowd();

    Churner(Timers timers) {
        this.timers = timers;
    }

    Work blocking(long pending, int threads, long millis) throws InterruptedException, ExecutionException {
        long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
        return crowd.run(threads, (lane, began) -> {
            long calls = 0;
            while (System.nanoTime() - began < nanos) {
                stopAndStart(randomSession(pending, lane, threads));
                calls += 2;
            }
            return calls;
        });
    }

    private void stopAndStart(String id) {
        Sessions.require(timers.stop(id), "stop", id);
        Sessions.require(timers.start(id), "start", id);
    }

    /** Each batch starts what the batch before it stopped, so that no batch holds two calls that cancel out. */
    Work pipelined(long pending, long millis) {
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
        return Work.since(began, batches * Pipeline.DEPTH);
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
        return Sessions.id(ThreadLocalRandom.current().nextLong(pending / lanes) * lanes + lane);
    }
}
