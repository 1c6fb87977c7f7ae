package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.subject.CallCount;
import io.github.sessiontimer.benchmarks.subject.Request;
import java.time.Duration;
import java.util.function.LongFunction;

/** Measures starts and stops: how many a system makes, and how long one takes. */
record CallMeasurements(Deployment deployment) {

    private static final int LATENCY_CALLS_PER_SECOND = 1000;
    private static final int LATENCY_WARM_UP_THREADS = 16;

    /** The load of that many threads, for a number of milliseconds. */
    LongFunction<Request> blocking(int threads) {
        return millis -> new Request.StopAndStart(deployment.pending(), threads, millis);
    }

    LongFunction<Request> pipelined() {
        return millis -> new Request.PipelinedStopAndStart(deployment.pending(), millis);
    }

    boolean warmUp(LongFunction<Request> load) {
        return deployment.warmUp(() -> run(load, WarmUp.SLICE).perSecond());
    }

    Reading rate(LongFunction<Request> load) {
        return deployment.withCommandStats(() -> {
            CpuWatch cpu = new CpuWatch(deployment);
            CallCount count = run(load, deployment.sizes().window());
            return Reading.of(Metric.CALLS_PER_SECOND, count.perSecond()).and(cpu.perCall(count.calls()));
        });
    }

    CallCount run(LongFunction<Request> load, Duration window) {
        return deployment.subject().ask(load.apply(window.toMillis()), CallCount.class);
    }

    /** The measured load is too light to get its own code compiled soon. */
    boolean warmUpLatency() {
        boolean steady = warmUp(blocking(LATENCY_WARM_UP_THREADS));
        timeCalls(WarmUp.SLICE);
        return steady;
    }

    Reading latency() {
        Percentiles millis =
                deployment.withCommandStats(() -> timeCalls(deployment.sizes().window()));
        return Reading.of(Metric.P50_MILLIS, millis.at(50)).and(Metric.P99_MILLIS, millis.at(99));
    }

    private Percentiles timeCalls(Duration window) {
        Request request = new Request.TimedCalls(deployment.pending(), LATENCY_CALLS_PER_SECOND, window.toMillis());
        return new Percentiles(deployment.subject().ask(request, double[].class));
    }
}
