package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.CallCount;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import io.github.sessiontimer.benchmarks.subject.Groups;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.Request.Question;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** One system on a Redis of its own, and the timers that it has been given. */
final class Deployment implements AutoCloseable {

    /** Sessions whose timers are to fire are numbered from here; those below are only pending. */
    private static final long FIRST_FIRING_SESSION = 1_000_000_000;

    private static final long FILL_STEP = 500_000;
    private static final long LONGEST_LOADING_MICROS = 120_000_000;
    private static final long DEADLINE_SPREAD_MILLIS = 1000;
    private static final long SHORT_SPREAD_MILLIS = 100;
    private static final long COUNT_INTERVAL_MICROS = 50_000;

    /** Longer than a lease and than the slowest poll: a timer that has not come by then is lost. */
    private static final Duration LOST_AFTER = Duration.ofSeconds(30);

    private final Contender contender;
    private final RunSettings settings;
    private final Setup setup;
    private final RedisSite redis;
    private final List<SubjectProcess> instances = new ArrayList<>();
    private long pending;
    private long nextSession = FIRST_FIRING_SESSION;
    private double loadRate = 1000;
    private boolean behind;
    private boolean fallingBehindAllowed;

    Deployment(Contender contender, Setup setup, RunSettings settings, RedisSite redis) {
        this.setup = setup;
        this.contender = contender;
        this.settings = settings;
        this.redis = redis;
    }

    /** Adds a process, and waits until it answers. Load goes through the first; deliveries count from all. */
    void addInstance(String... jvmFlags) {
        SubjectProcess instance = new Launcher(settings, contender, setup, redis).launch(jvmFlags);
        instances.add(instance);
        instance.ask(Question.DELIVERY_COUNT);
    }

    void fillTo(long target) {
        while (pending < target) {
            Request fill = new Request.Fill(pending, Math.min(FILL_STEP, target - pending));
            CallCount work = subject().ask(fill, CallCount.class);
            pending += work.calls();
            loadRate = work.perSecond();
        }
    }

    /** Has a timer started every {@code spacing} microseconds, each with the given timeout. Returns at once. */
    Schedule pace(Duration window, long spacing, Duration timeout) {
        long lead = timeout.toNanos() / 1000;
        Schedule schedule = schedule(window.toNanos() / 1000 / spacing, lead + 20_000, spacing);
        subject()
                .ask(
                        new Request.Pace(
                                schedule.first(),
                                schedule.count(),
                                schedule.deadline(),
                                spacing,
                                lead,
                                fallingBehindAllowed),
                        Boolean.class);
        return schedule;
    }

    /**
     * Starts timers with one deadline, and returns shortly before it. The deadline has to be chosen first, from how fast
     * the system has loaded so far; if it has become slower, the schedule returned holds fewer timers than asked for.
     */
    Schedule loadWithOneDeadline(long count, double margin) {
        long loading = Math.min((long) (count / loadRate * margin * 1e6), LONGEST_LOADING_MICROS);
        Schedule wanted = schedule(count, loading + 400_000, 0);
        long until = wanted.deadline() - 200_000;
        CallCount work = subject()
                .ask(new Request.LoadWithOneDeadline(wanted.first(), count, wanted.deadline(), until), CallCount.class);
        loadRate = work.calls() > 0 ? work.perSecond() : loadRate;
        WallClock.sleepUntil(wanted.deadline() - 50_000);
        return new Schedule(wanted.first(), work.calls(), wanted.deadline(), 0);
    }

    /**
     * Builds a backlog as an outage does: timers fall due at different times while delivery is suspended. Returns
     * shortly before the suspension ends, which the schedule counts as the deadline of all.
     */
    Schedule loadWhileSuspended(long count) {
        subject().ask(new Request.LoadWhileSuspended(nextSession, count, DEADLINE_SPREAD_MILLIS), CallCount.class);
        Schedule schedule = schedule(count, DEADLINE_SPREAD_MILLIS * 1000 + 10_000, 0);
        subject().ask(new Request.ResumeDelivery(schedule.deadline()), Boolean.class);
        WallClock.sleepUntil(schedule.deadline() - 50_000);
        return schedule;
    }

    /** As {@link #loadWhileSuspended}, with a shorter wait. */
    Schedule loadOverdue(long count) {
        loadAndStaySuspended(count);
        return resumeSoon(count);
    }

    /** The same with one deadline for all. */
    Schedule loadOverdueAtOnce(long count) {
        loadAndStaySuspended(0);
        startDueNow(count);
        return resumeSoon(count);
    }

    /** For a system that cannot be suspended. It begins on the backlog while that is loaded. */
    void loadDueNow(long count) {
        startDueNow(count);
        nextSession += count;
    }

    private void startDueNow(long count) {
        long now = WallClock.now() / 1000 * 1000;
        subject().ask(new Request.LoadWithOneDeadline(nextSession, count, now, Long.MAX_VALUE), CallCount.class);
    }

    void loadAndStaySuspended(long count) {
        subject().ask(new Request.LoadWhileSuspended(nextSession, count, SHORT_SPREAD_MILLIS), CallCount.class);
    }

    /** Returns the schedule of the timers that were just loaded, whose deadline is the end of the suspension. */
    Schedule resumeSoon(long count) {
        Schedule schedule = schedule(count, SHORT_SPREAD_MILLIS * 1000 + 10_000, 0);
        subject().ask(new Request.ResumeDelivery(schedule.deadline()), Boolean.class);
        return schedule;
    }

    /** Deals the sessions that are started from now on into groups, if the system knows groups. */
    void use(Groups groups) {
        if (contender.isSessionTimer()) {
            subject().ask(new Request.UseGroups(groups), Boolean.class);
        }
    }

    /** Deadlines begin on a whole millisecond, so that no peer is charged for counting in milliseconds. */
    private Schedule schedule(long count, long delayMicros, long spacing) {
        Schedule schedule = new Schedule(nextSession, count, (WallClock.now() + delayMicros) / 1000 * 1000, spacing);
        nextSession += count;
        return schedule;
    }

    /** Returns once all of the schedule has been delivered, or the time limit has passed. */
    void await(Schedule schedule) {
        Duration wait = mayFallBehind() ? sizes().cutOff() : LOST_AFTER;
        long limit = schedule.lastDeadline() + wait.toNanos() / 1000;
        WallClock.sleepUntil(schedule.lastDeadline());
        do {
            WallClock.sleepUntil(WallClock.now() + COUNT_INTERVAL_MICROS);
        } while (deliveryCount() < schedule.count() && WallClock.now() < limit);
    }

    Arrivals collect(Schedule schedule) {
        return collect(schedule, schedule.count());
    }

    /** Awaits the schedule, and fails unless each of its timers, and no other, came once. */
    Arrivals collect(Schedule schedule, long scored) {
        await(schedule);
        List<HandlerCall> deliveries = new ArrayList<>();
        long now = WallClock.now();
        instances.forEach(instance -> deliveries.addAll(instance.drainDeliveries()));
        Arrivals arrivals = new Arrivals(schedule, scored, deliveries, now);
        behind = arrivals.undelivered() > 0;
        if (behind && !mayFallBehind()) {
            throw new IllegalStateException(arrivals.undelivered() + " of " + schedule.count() + " timers were lost");
        }
        if (contender.isSessionTimer() && arrivals.latenessMillis(0) < 0) {
            throw new IllegalStateException("A timer came " + -arrivals.latenessMillis(0) + " ms early");
        }
        return arrivals;
    }

    /** Awaits the schedule while other timers come too, which it drops. Its own that stay out are a result. */
    Arrivals collectAmongOthers(Schedule schedule, Duration cutOff) {
        long limit = schedule.lastDeadline() + cutOff.toNanos() / 1000;
        List<HandlerCall> deliveries = new ArrayList<>();
        WallClock.sleepUntil(schedule.lastDeadline());
        do {
            WallClock.sleepUntil(WallClock.now() + COUNT_INTERVAL_MICROS);
            subject().drainDeliveries().stream()
                    .filter(delivery -> schedule.has(delivery.session()))
                    .forEach(deliveries::add);
        } while (deliveries.size() < schedule.count() && WallClock.now() < limit);
        return new Arrivals(schedule, schedule.count(), deliveries, WallClock.now());
    }

    /** Before Redis is filled there is only the warm-up, which every system has to finish. */
    private boolean mayFallBehind() {
        return fallingBehindAllowed || (!contender.alternates() && pending > 0);
    }

    void allowFallingBehind() {
        fallingBehindAllowed = true;
    }

    /** Repeats the slice until the process is warm. Returns false if the time limit came first. */
    boolean warmUp(DoubleSupplier slice) {
        return WarmUp.run(sizes().warmUpLimit(), () -> subject().ask(Question.COMPILER_MILLIS), slice);
    }

    /** Prints Redis's statistics of the measurement, if the run asks for them. */
    <T> T withCommandStats(Supplier<T> measurement) {
        if (!settings.commandStats()) {
            return measurement.get();
        }
        primaries().forEach(RedisProbe::resetCommandStats);
        T result = measurement.get();
        primaries().forEach(probe -> System.out.println(probe.commandStats()));
        return result;
    }

    long deliveryCount() {
        return instances.stream()
                .mapToLong(instance -> instance.ask(Question.DELIVERY_COUNT))
                .sum();
    }

    /** Whether a backlog is left, which would spoil whatever was measured next. */
    boolean isBehind() {
        return behind;
    }

    /** Fails if anything has been delivered since all that was due had come. */
    void requireNothingMore() {
        long more = behind ? 0 : deliveryCount();
        if (more > 0) {
            throw new IllegalStateException(more + " timeouts came again, or without being due");
        }
    }

    SubjectProcess subject() {
        return instances.get(0);
    }

    List<RedisProbe> primaries() {
        return redis.primaries();
    }

    RedisProbe probe() {
        return primaries().get(0);
    }

    long pending() {
        return pending;
    }

    Contender contender() {
        return contender;
    }

    Setup setup() {
        return setup;
    }

    Sizes sizes() {
        return settings.sizes();
    }

    /** Ends everything at once, after a failure. */
    void kill() {
        instances.forEach(SubjectProcess::kill);
        redis.close();
    }

    @Override
    public void close() {
        RuntimeException failure = null;
        for (SubjectProcess instance : instances) {
            try {
                // An orderly shutdown of a system that has stopped working can take minutes.
                if (behind && fallingBehindAllowed) {
                    instance.kill();
                } else {
                    instance.close();
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        redis.close();
        if (failure != null) {
            throw failure;
        }
    }
}
