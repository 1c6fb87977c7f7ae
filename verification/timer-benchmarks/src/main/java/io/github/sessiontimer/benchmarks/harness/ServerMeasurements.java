package io.github.sessiontimer.benchmarks.harness;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.sessiontimer.benchmarks.subject.CallCount;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures a server from outside, through the load and the receiver of peers/servers. */
public final class ServerMeasurements {

    public static final String QUEUED = "only queued";
    public static final String EVERY_SECOND = "appendfsync everysec";
    public static final String BUSY = "500 a second";

    /** Has so many loops call as fast as they can. The answer is a {@link CallCount}. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    record Calls(Kind kind, int chats, int loops, long millis) {}

    enum Kind {
        /** A desk's message, answered once it has taken effect. */
        APPLIED,
        /** The same, answered once it is stored. */
        QUEUED,
        /** A route that does nothing. */
        EMPTY
    }

    private static final int LOOPS = 64;

    /** Few enough for Temporal to have started them all in its warm-up. */
    private static final int CHATS = 4 * LOOPS;

    private static final long SECOND_MICROS = 1_000_000;
    private static final long LIGHT_SPACING_MICROS = 50_000;
    private static final long BUSY_SPACING_MICROS = 2000;

    /** Temporal puts off a timer that is due within a second. */
    private static final long LEAD_MICROS = 2_000_000;

    private static final Duration LOST_AFTER = Duration.ofSeconds(30);

    private final Contender contender;
    private final SubjectProcess subject;
    private final @Nullable RedisServer redis;
    private final Sizes sizes;
    private long nextSession = CHATS;
    private boolean hasDelivered;

    ServerMeasurements(Contender contender, SubjectProcess subject, @Nullable RedisServer redis, Sizes sizes) {
        this.contender = contender;
        this.subject = subject;
        this.redis = redis;
        this.sizes = sizes;
    }

    /** A JVM takes longer to warm up than the peers, whose servers are compiled. */
    void warmUp() {
        Duration slice = sizes.warmUpLimit().dividedBy(2);
        call(Kind.APPLIED, slice);
        if (redis != null) {
            call(Kind.EMPTY, slice);
            call(Kind.APPLIED, sizes.warmUpLimit());
        }
    }

    void take(Rounds rounds) {
        switch (rounds.scenario()) {
            case SERVER_MESSAGES -> messages(rounds);
            case SERVER_BACKLOG -> {
                warmUpDelivery();
                rounds.take(List.of(this::backlog));
            }
            case SERVER_LATENESS -> {
                warmUpDelivery();
                lateness(rounds, LIGHT_SPACING_MICROS, sizes.longWindow(), "");
                // That is several times what Temporal drains.
                if (contender != Contender.TEMPORAL) {
                    lateness(rounds, BUSY_SPACING_MICROS, sizes.window(), BUSY);
                }
            }
            default -> throw new IllegalArgumentException(rounds.scenario() + " is not about servers");
        }
    }

    private void messages(Rounds rounds) {
        RedisServer own = redis;
        if (own == null) {
            rounds.take(List.of(() -> rate(Kind.APPLIED)));
            return;
        }
        rounds.take(List.of(() -> rate(Kind.APPLIED), () -> rate(Kind.EMPTY).named(BenchScenario.BASELINE), () -> {
            own.admin().configSet("appendfsync", "everysec");
            try {
                return rate(Kind.APPLIED).named(EVERY_SECOND);
            } finally {
                own.admin().configSet("appendfsync", "always");
            }
        }));
    }

    Reading queuedMessages() {
        return rate(Kind.QUEUED).named(QUEUED);
    }

    private Reading rate(Kind kind) {
        double serverBefore = subject.cpuSecondsOfChildren();
        double redisBefore = redisCpuSeconds();
        double loadBefore = subject.cpuSeconds();
        CallCount count = call(kind, sizes.window());
        double perCall = 1e6 / (double) count.calls();
        return Reading.of(Metric.CALLS_PER_SECOND, count.perSecond())
                .and(Metric.SERVER_MICROS_PER_CALL, (subject.cpuSecondsOfChildren() - serverBefore) * perCall)
                .and(Metric.REDIS_MICROS_PER_CALL, (redisCpuSeconds() - redisBefore) * perCall)
                .and(Metric.LOAD_MICROS_PER_CALL, (subject.cpuSeconds() - loadBefore) * perCall);
    }

    private double redisCpuSeconds() {
        return redis == null ? 0 : new RedisProbe(redis).cpuSeconds();
    }

    private CallCount call(Kind kind, Duration window) {
        return subject.ask(new Calls(kind, CHATS, LOOPS, window.toMillis()), CallCount.class);
    }

    private void warmUpDelivery() {
        if (!hasDelivered) {
            backlog();
            if (redis != null) {
                backlog();
            }
            hasDelivered = true;
        }
    }

    /** The backlog is what the system can start in a fixed time, so each drains for some seconds. */
    private Reading backlog() {
        long until = WallClock.now() + sizes.window().toNanos() / 1000;
        long deadline = ((until + LEAD_MICROS) / SECOND_MICROS + 1) * SECOND_MICROS;
        // Restate rounds a delayed call up to a whole second. That wait is no part of its drain.
        long asked = contender == Contender.RESTATE ? deadline - SECOND_MICROS / 2 : deadline;
        CallCount loaded = subject.ask(
                new Request.LoadWithOneDeadline(nextSession, sizes.backlog(), asked, until), CallCount.class);
        Schedule schedule = new Schedule(nextSession, loaded.calls(), deadline, 0);
        nextSession += loaded.calls();
        Arrivals arrivals = new Arrivals(schedule, schedule.count(), await(schedule), WallClock.now());
        return Reading.of(Metric.DRAINED_PER_SECOND, arrivals.drainedPerSecond())
                .and(Metric.BACKLOG, (double) schedule.count());
    }

    /** The rounds are consecutive stretches of one load. */
    private void lateness(Rounds rounds, long spacing, Duration window, String variant) {
        long inRound = window.toNanos() / 1000 / spacing;
        long deadline = (WallClock.now() + LEAD_MICROS + 20_000) / 1000 * 1000;
        Schedule all = new Schedule(nextSession, inRound * rounds.count(), deadline, spacing);
        nextSession += all.count();
        subject.ask(new Request.Pace(all.first(), all.count(), deadline, spacing, LEAD_MICROS, false), Boolean.class);
        List<HandlerCall> deliveries = await(all);
        for (int round = 0; round < rounds.count(); round++) {
            long offset = round * inRound;
            Schedule stretch = new Schedule(all.first() + offset, inRound, all.deadlineOf(offset), spacing);
            List<HandlerCall> own = deliveries.stream()
                    .filter(delivery -> stretch.has(delivery.session()))
                    .toList();
            Arrivals arrivals = new Arrivals(stretch, inRound, own, WallClock.now());
            rounds.report(
                    round + 1, List.of(DeliveryMeasurements.latenessOf(arrivals).named(variant)));
        }
    }

    private List<HandlerCall> await(Schedule schedule) {
        WallClock.sleepUntil(schedule.lastDeadline());
        long limit = WallClock.now() + LOST_AFTER.toNanos() / 1000;
        while (subject.ask(Request.Question.DELIVERY_COUNT) < schedule.count()) {
            if (WallClock.now() > limit) {
                throw new IllegalStateException("Not all webhooks had come after " + LOST_AFTER.toSeconds() + " s");
            }
            WallClock.sleepUntil(WallClock.now() + 100_000);
        }
        return subject.drainDeliveries();
    }
}
