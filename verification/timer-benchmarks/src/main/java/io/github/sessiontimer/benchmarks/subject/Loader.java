package io.github.sessiontimer.benchmarks.subject;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Starts the timers of consecutive sessions by the quickest way that the system has. */
final class Loader {

    private static final int THREADS = 64;
    private static final int CALLS_IN_FLIGHT = 10_000;

    private final Timers timers;
    private final Crowd crowd = new Crowd();

    Loader(Timers timers) {
        this.timers = timers;
    }

    Work fill(long first, long count) throws InterruptedException, ExecutionException {
        Optional<Pipeline> pipeline = timers.pipeline();
        return pipeline.isPresent()
                ? pipelined(pipeline.get(), first, count, Long.MAX_VALUE, Pipeline::start)
                : blocking(first, count, Long.MAX_VALUE, timers::start);
    }

    Work burst(long first, long count, Instant deadline, long until) throws InterruptedException, ExecutionException {
        Optional<Pipeline> pipeline = timers.pipeline();
        return pipeline.isPresent()
                ? pipelined(pipeline.get(), first, count, until, (calls, id) -> calls.startAt(id, deadline))
                : blocking(first, count, until, id -> timers.startAt(id, deadline));
    }

    private static Work pipelined(
            Pipeline pipeline,
            long first,
            long count,
            long until,
            BiFunction<Pipeline, String, CompletionStage<?>> start) {
        long began = System.nanoTime();
        List<CompletionStage<?>> calls = new ArrayList<>();
        long started = 0;
        while (started < count && WallClock.now() < until) {
            while (started < count && calls.size() < CALLS_IN_FLIGHT) {
                calls.add(start.apply(pipeline, Sessions.id(first + started++)));
            }
            pipeline.finish(calls);
        }
        return Work.since(began, started);
    }

    private Work blocking(long first, long count, long until, Predicate<String> start)
            throws InterruptedException, ExecutionException {
        AtomicLong next = new AtomicLong();
        return crowd.run(THREADS, (index, began) -> {
            long started = 0;
            while (WallClock.now() < until) {
                long offset = next.getAndIncrement();
                if (offset >= count) {
                    break;
                }
                String id = Sessions.id(first + offset);
                Sessions.require(start.test(id), "start", id);
                started++;
            }
            return started;
        });
    }
}
