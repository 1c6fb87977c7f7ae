package io.github.sessiontimer.benchmarks.subject;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

/** Pauses, resumes and reschedules the timer of a single session, from one thread or from many. */
public final class OneSessionLoad {

    /** The milliseconds that each call took. */
    public record CallTimes(List<Double> pauses, List<Double> resumes, List<Double> reschedules) {}

    /** The calls of all threads, how many of them threw instead of answering, and the slowest. */
    public record Contention(CallCount count, long failed, double longestMillis) {}

    /** No other load has this session. */
    private static final String SESSION = SessionIds.id(999_999_999);

    private final Timers timers;
    private final CallerThreads callers = new CallerThreads();

    OneSessionLoad(Timers timers) {
        this.timers = timers;
    }

    CallTimes timed(int times) {
        Controls controls = timers.controls().orElseThrow();
        CallTimes took = new CallTimes(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        SessionIds.require(timers.start(SESSION), "start", SESSION);
        for (int i = 0; i < times; i++) {
            took.pauses().add(millisOf(controls::pause, "pause"));
            took.resumes().add(millisOf(controls::resume, "resume"));
            took.reschedules().add(millisOf(controls::reschedule, "reschedule"));
        }
        SessionIds.require(timers.stop(SESSION), "stop", SESSION);
        return took;
    }

    private static double millisOf(Predicate<String> call, String name) {
        long began = System.nanoTime();
        SessionIds.require(call.test(SESSION), name, SESSION);
        return (System.nanoTime() - began) / 1e6;
    }

    /** Any answer will do, as it depends on the other threads. Stops are rarer, so that most calls find a timer. */
    Contention contended(int threads, long millis) throws InterruptedException, ExecutionException {
        Controls controls = timers.controls().orElseThrow();
        List<Predicate<String>> others =
                List.of(timers::start, controls::pause, controls::resume, controls::reschedule);
        LongAdder failed = new LongAdder();
        LongAccumulator longestNanos = new LongAccumulator(Math::max, 0);
        CallCount count = callers.run(threads, (index, began) -> {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            long calls = 0;
            while (System.nanoTime() - began < TimeUnit.MILLISECONDS.toNanos(millis)) {
                Predicate<String> call =
                        random.nextInt(10) == 0 ? timers::stop : others.get(random.nextInt(others.size()));
                long called = System.nanoTime();
                try {
                    var unused = call.test(SESSION);
                } catch (RuntimeException e) {
                    failed.increment();
                    System.err.println("A call got no answer: " + e);
                }
                longestNanos.accumulate(System.nanoTime() - called);
                calls++;
            }
            return calls;
        });
        return new Contention(count, failed.sum(), longestNanos.get() / 1e6);
    }
}
