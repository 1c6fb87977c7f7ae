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
final class BulkLoad {

    private static final int THREADS = 64;
    private static final int CALLS_IN_FLIGHT = 10_000;

    private final Timers timers;
    private final CallerThreads callers = new CallerThreads();

    BulkLoad(Timers timers) {
        this.timers = timers;
    }

    CallCount fill(long first, long count) throws InterruptedException, ExecutionException {
        Optional<Pipeline> pipeline = timers.pipeline();
        return pipeline.isPresent()
                ? pipelined(pipeline.get(), first, count, Long.MAX_VALUE, Pipeline::start)
                : blocking(first, count, Long.MAX_VALUE, timers::start);
    }

    CallCount withOneDeadline(long first, long count, Instant deadline, long until)
            throws InterruptedException, ExecutionException {
        Optional<Pipeline> pipeline = timers.pipeline();
        return pipeline.isPresent()
                ? pipelined(pipeline.get(), first, count, until, (calls, id) -> calls.startAt(id, deadline))
                : blocking(first, count, until, id -> timers.startAt(id, deadline));
    }

    /** Suspends delivery, and starts timers that are each due within {@code spreadMillis} of their own start. */
    CallCount whileSuspended(long first, long count, long spreadMillis) {
        timers.controls().orElseThrow().suspendDelivery();
        return pipelined(
                timers.pipeline().orElseThrow(),
                first,
                count,
                Long.MAX_VALUE,
                (calls, id) -> calls.startAt(id, Instant.now().plusMillis(SessionIds.number(id) % spreadMillis)));
    }

    private static CallCount pipelined(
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
                calls.add(start.apply(pipeline, SessionIds.id(first + started++)));
            }
            pipeline.finish(calls);
        }
        return CallCount.since(began, started);
    }

    private CallCount blocking(long first, long count, long until, Predicate<String> start)
            throws InterruptedException, ExecutionException {
        AtomicLong next = new AtomicLong();
        return callers.run(THREADS, (index, began) -> {
            long started = 0;
            while (WallClock.now() < until) {
                long offset = next.getAndIncrement();
                if (offset >= count) {
                    break;
                }
                String id = SessionIds.id(first + offset);
                SessionIds.require(start.test(id), "start", id);
                started++;
            }
            return started;
        });
    }
}
