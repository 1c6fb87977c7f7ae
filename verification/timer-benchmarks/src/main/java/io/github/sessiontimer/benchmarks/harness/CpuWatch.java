package io.github.sessiontimer.benchmarks.harness;

/** The CPU time that Redis and the system's process have used since this was made. */
final class CpuWatch {

    private final Trial trial;
    private final double redisBefore;
    private final double clientBefore;

    CpuWatch(Trial trial) {
        this.trial = trial;
        this.redisBefore = trial.probe().cpuSeconds();
        this.clientBefore = trial.subject().cpuSeconds();
    }

    Reading perCall(long calls) {
        double redis = trial.probe().cpuSeconds() - redisBefore;
        double client = trial.subject().cpuSeconds() - clientBefore;
        return Reading.of(Metric.REDIS_MICROS_PER_CALL, redis * 1e6 / (double) calls)
                .and(Metric.CLIENT_MICROS_PER_CALL, client * 1e6 / (double) calls);
    }
}
