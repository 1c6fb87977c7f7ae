package io.github.sessiontimer.benchmarks.harness;

import java.time.Duration;

/** The CPU time that Redis, the system's process and the harness have used since this was made. */
final class CpuWatch {

    private final Deployment deployment;
    private final double redisBefore;
    private final double clientBefore;
    private final double harnessBefore;

    CpuWatch(Deployment deployment) {
        this.deployment = deployment;
        this.redisBefore = deployment.probe().cpuSeconds();
        this.clientBefore = deployment.subject().cpuSeconds();
        this.harnessBefore = seconds(ProcessHandle.current());
    }

    static double seconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9;
    }

    /** The proxy runs in the harness, which does nothing else while calls are counted. */
    Reading perCall(long calls) {
        double proxy = seconds(ProcessHandle.current()) - harnessBefore;
        Reading reading = Reading.of(Metric.REDIS_MICROS_PER_CALL, redis() * 1e6 / (double) calls)
                .and(Metric.CLIENT_MICROS_PER_CALL, client() * 1e6 / (double) calls);
        return deployment.setup().route() == Route.LOOPBACK
                ? reading
                : reading.and(Metric.PROXY_MICROS_PER_CALL, proxy * 1e6 / (double) calls);
    }

    Reading shareOfACore(double seconds) {
        return Reading.of(Metric.REDIS_CPU_PERCENT, 100 * redis() / seconds)
                .and(Metric.CLIENT_CPU_PERCENT, 100 * client() / seconds);
    }

    private double redis() {
        return deployment.probe().cpuSeconds() - redisBefore;
    }

    private double client() {
        return deployment.subject().cpuSeconds() - clientBefore;
    }
}
