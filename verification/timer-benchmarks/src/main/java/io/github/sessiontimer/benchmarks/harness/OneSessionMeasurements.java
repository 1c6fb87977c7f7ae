package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.subject.OneSessionLoad;
import io.github.sessiontimer.benchmarks.subject.Request;
import java.time.Duration;
import java.util.List;

/** Measures the calls that change one running timer: their round trips, and how they fare when they contend. */
record OneSessionMeasurements(Deployment deployment) {

    private static final int TIMED_CALLS = 15;

    /** It takes medians, so the first calls, which load classes and scripts, need no warm-up. */
    Reading roundTrips() {
        OneSessionLoad.CallTimes millis = deployment.withCommandStats(
                () -> deployment.subject().ask(new Request.TimedControls(TIMED_CALLS), OneSessionLoad.CallTimes.class));
        double pause = roundTripsIn(millis.pauses());
        double resume = roundTripsIn(millis.resumes());
        double reschedule = roundTripsIn(millis.reschedules());
        return Reading.of(Metric.PAUSE_ROUND_TRIPS, pause)
                .and(Metric.RESUME_ROUND_TRIPS, resume)
                .and(Metric.RESCHEDULE_ROUND_TRIPS, reschedule)
                .and(Metric.ROUND_TRIPS, Math.max(pause, Math.max(resume, reschedule)));
    }

    /** No round trip is quicker than the proxy allows, so this can count too many, but never too few. */
    static double roundTripsIn(List<Double> millis) {
        double median =
                new Percentiles(millis.stream().mapToDouble(Double::doubleValue).toArray()).at(50);
        return Math.floor(median / (double) RedisSite.SLOW_ROUND_TRIP.toMillis());
    }

    /** There is no warm-up, as a call must be answered in a cold process too. */
    Reading contention(int threads) {
        Duration window = deployment.sizes().longWindow();
        OneSessionLoad.Contention result = deployment.withCommandStats(() -> deployment
                .subject()
                .ask(new Request.Contend(threads, window.toMillis()), OneSessionLoad.Contention.class));
        return Reading.of(Metric.FAILED_CALLS, (double) result.failed())
                .and(Metric.CALLS_PER_SECOND, result.count().perSecond())
                .and(Metric.MAX_MILLIS, result.longestMillis());
    }
}
