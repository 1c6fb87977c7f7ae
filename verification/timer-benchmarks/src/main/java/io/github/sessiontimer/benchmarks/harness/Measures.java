package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.Request.Question;
import io.github.sessiontimer.benchmarks.subject.Work;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** The measurements that every system gets, each with its warm-up. */
final class Measures {

    private static final long LATENESS_SPACING_MICROS = 1000;
    private static final long WARM_UP_SPACING_MICROS = 200;
    private static final Duration LATENESS_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration WARM_UP_TIMEOUT = Duration.ofMillis(150);
    private static final double[] BURST_MARGINS = {1.3, 2, 4};

    private final Trial trial;
    private final Sizes sizes;

    Measures(Trial trial) {
        this.trial = trial;
        this.sizes = trial.settings().sizes();
    }

    /** Fills Redis with the pending timers, and returns what each costs. */
    Reading fill() {
        // What the first timers bring with them is no cost per timer: keys, scripts, connections, statistics.
        long head = sizes.pending() / 100;
        trial.fillTo(head);
        long before = trial.probe().dataBytes();
        trial.fillTo(sizes.pending());
        double bytes = (double) (trial.probe().dataBytes() - before);
        return Reading.of(Metric.BYTES_PER_TIMER, bytes / (double) (sizes.pending() - head));
    }

    LongFunction<Request> blocking(int threads) {
        return millis -> new Request.Churn(trial.pending(), threads, millis);
    }

    LongFunction<Request> pipelined() {
        return millis -> new Request.PipelinedChurn(trial.pending(), millis);
    }

    Reading rate(LongFunction<Request> churn) {
        boolean steady = warmUp(churn);
        return withCommandStats(() -> {
            CpuWatch cpu = new CpuWatch(trial);
            Work work = run(churn, sizes.window());
            return Reading.of(Metric.CALLS_PER_SECOND, work.perSecond())
                    .and(cpu.perCall(work.calls()))
                    .steadyIf(steady);
        });
    }

    boolean warmUp(LongFunction<Request> churn) {
        return warmUpBy(() -> run(churn, WarmUp.SLICE).perSecond());
    }

    Work run(LongFunction<Request> churn, Duration window) {
        return trial.subject().ask(churn.apply(window.toMillis()), Work.class);
    }

    Reading lateness() {
        boolean steady = !warmsUpInPlace() || warmUpDelivery();
        return withCommandStats(() -> {
            // Starts go on until the last scored timer is due, so that all of those fall due under the same load.
            Duration window = sizes.longWindow();
            Schedule schedule = trial.pace(window.plus(LATENESS_TIMEOUT), LATENESS_SPACING_MICROS, LATENESS_TIMEOUT);
            Arrivals arrivals = trial.collect(schedule, window.toNanos() / 1000 / LATENESS_SPACING_MICROS);
            return Reading.of(Metric.P50_MILLIS, arrivals.latenessMillis(50))
                    .and(Metric.P99_MILLIS, arrivals.latenessMillis(99))
                    .and(Metric.MAX_MILLIS, arrivals.latenessMillis(100))
                    .and(Metric.UNDELIVERED, (double) arrivals.undelivered())
                    .steadyIf(steady);
        });
    }

    boolean warmUpDelivery() {
        long spacing = trial.contender().mayFallBehind() ? LATENESS_SPACING_MICROS / 2 : WARM_UP_SPACING_MICROS;
        return warmUpBy(() -> {
            trial.collect(trial.pace(WarmUp.SLICE, spacing, WARM_UP_TIMEOUT));
            return 1;
        });
    }

    Reading burst() {
        boolean steady = !warmsUpInPlace() || warmUpBy(this::smallBurst);
        Schedule schedule = loadBurst(sizes.burst());
        return withCommandStats(() -> {
            CpuWatch cpu = new CpuWatch(trial);
            Reading hold = trial.probe().longestHoldDuring(() -> trial.await(schedule));
            Reading cost = cpu.perCall(Math.max(1, trial.deliveryCount()));
            Arrivals arrivals = trial.collect(schedule);
            return hold.and(cost)
                    .and(Metric.DRAINED_PER_SECOND, arrivals.drainedPerSecond())
                    .and(Metric.UNDELIVERED, (double) arrivals.undelivered())
                    .steadyIf(steady);
        });
    }

    /** Its rate says little, as a poller's wait is most of so short a drain. */
    private double smallBurst() {
        trial.collect(trial.burst(sizes.burst() / 10, BURST_MARGINS[0]));
        return 1;
    }

    Schedule loadBurst(long count) {
        for (double margin : BURST_MARGINS) {
            Schedule schedule = trial.burst(count, margin);
            if (schedule.count() == count) {
                return schedule;
            }
            if (trial.collect(schedule).undelivered() > 0) {
                break;
            }
        }
        throw new IllegalStateException("It did not take " + count + " timers before their deadline");
    }

    /**
     * Peers that fall behind beside many pending timers have their delivery warmed up before Redis is filled. The slow
     * recipe has no such warm-up: it waits seconds for what takes milliseconds.
     */
    private boolean warmsUpInPlace() {
        return trial.contender().isInEveryRound();
    }

    private boolean warmUpBy(DoubleSupplier slice) {
        return WarmUp.run(sizes.warmUpLimit(), () -> trial.subject().ask(Question.COMPILER_MILLIS), slice);
    }

    <T> T withCommandStats(Supplier<T> measurement) {
        if (!trial.settings().commandStats()) {
            return measurement.get();
        }
        trial.primaries().forEach(Probe::resetCommandStats);
        T result = measurement.get();
        trial.primaries().forEach(probe -> System.out.println(probe.commandStats()));
        return result;
    }
}
