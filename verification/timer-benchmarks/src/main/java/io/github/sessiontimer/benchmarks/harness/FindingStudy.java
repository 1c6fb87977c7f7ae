package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What lists, bulk actions, groups and history cost. The figures are Redis's, or ratios, so the starter runs in the
 * harness's own JVM.
 */
public final class FindingStudy {

    public static final String PAGE = "A page of 100";
    public static final String GROUP_PAGE = "A page of 100 of one group";
    public static final String STAGE_PAGE = "A page of 100 by a later stage";

    /** Follows the variant of a page for the same page among ten times as many timers. */
    public static final String AMONG_MORE = ", among ten times as many";

    public static final String STOPPING = "Stopping a group";
    public static final String CLAIMING = "Claiming as many";
    public static final String PLAIN = "A plain timer";
    public static final String GROUPED = "With a group";
    public static final String FROM_START = "With two stages from the start";
    public static final String REMEMBERED = "With keep-history";
    public static final String FULL_HISTORY = "With a history of 50 changes";

    private static final String GROUP = "tenant-7";
    private static final StartOptions IN_GROUP = StartOptions.defaults().group(GROUP);
    private static final int IN_FLIGHT = 5000;
    private static final int CHANGES_KEPT = 50;
    private static final int HOLD_ROUNDS = 3;

    private final RedisProbe probe;
    private final SessionTimerService timers;
    private final SessionTimerAdmin admin;
    private final LongAdder handled;
    private final long size;

    private FindingStudy(RedisServer redis, ConfigurableApplicationContext context, long size) {
        this.probe = new RedisProbe(redis);
        this.timers = context.getBean(SessionTimerService.class);
        this.admin = context.getBean(SessionTimerAdmin.class);
        this.handled = context.getBean(Host.class).handled;
        this.size = size;
    }

    @EnableAutoConfiguration
    static class Host {
        final LongAdder handled = new LongAdder();

        @OnSessionTimeout("claimed")
        void onTimeout(SessionTimeoutEvent event) {
            handled.increment();
        }
    }

    static List<Reading> run(Sizes sizes) {
        try (RedisServer redis = RedisServer.start();
                ConfigurableApplicationContext context = new SpringApplicationBuilder(Host.class)
                        .web(WebApplicationType.NONE)
                        .bannerMode(Banner.Mode.OFF)
                        .properties(Map.<String, Object>copyOf(redis.properties()))
                        .properties(sla("sla"))
                        .properties(sla("few-slas"))
                        .properties(sla("many-slas"))
                        .properties(
                                "logging.level.root=error",
                                "session-timer.namespace=bench",
                                "session-timer.command-timeout=30s",
                                "session-timer.timeout=1h",
                                "session-timer.timers.few.timeout=1h",
                                "session-timer.timers.many.timeout=1h",
                                "session-timer.timers.claimed.timeout=0s",
                                "session-timer.timers.remembered.keep-history=1h")
                        .run()) {
            FindingStudy study = new FindingStudy(redis, context, sizes.pending());
            List<Reading> readings = new ArrayList<>(study.holds());
            readings.addAll(study.costs());
            readings.addAll(study.pages());
            return readings;
        }
    }

    private static String[] sla(String timer) {
        return Stream.of(
                        "stages-from=start",
                        "stages[0].name=remind",
                        "stages[0].after=3h",
                        "stages[1].name=breach",
                        "stages[1].after=4h")
                .map(key -> "session-timer.timers." + timer + "." + key)
                .toArray(String[]::new);
    }

    /** The longest of thousands of scripts is often one that the machine interrupted, so each figure is a median. */
    private List<Reading> holds() {
        double[] stopping = new double[HOLD_ROUNDS];
        double[] claiming = new double[HOLD_ROUNDS];
        for (int round = 0; round < HOLD_ROUNDS; round++) {
            forEach(size, n -> timers.async().start(id(n), IN_GROUP));
            stopping[round] = longestCommandDuring(() -> require(admin.stopGroup(GROUP), size, "timers stopped"));

            admin.suspendDelivery("claimed");
            forEach(size, n -> timers.timer("claimed").async().start(id(n), IN_GROUP));
            claiming[round] = longestCommandDuring(this::drain);
        }
        return List.of(
                Reading.of(Metric.LONGEST_COMMAND_MILLIS, new Percentiles(stopping).at(50))
                        .named(STOPPING),
                Reading.of(Metric.LONGEST_COMMAND_MILLIS, new Percentiles(claiming).at(50))
                        .named(CLAIMING));
    }

    private void drain() {
        handled.reset();
        admin.resumeDelivery("claimed");
        Wait.until("the backlog is handled", Duration.ofMinutes(2), () -> handled.sum() >= size);
        Wait.until(
                "the backlog is settled",
                Duration.ofMinutes(1),
                () -> timers.timer("claimed").status(id(size - 1)).isEmpty());
    }

    private double longestCommandDuring(Runnable action) {
        return probe.longestCommandDuring(action).get(Metric.LONGEST_COMMAND_MILLIS);
    }

    private List<Reading> costs() {
        SessionTimer remembered = timers.timer("remembered");
        StartOptions restart = StartOptions.defaults().restart();
        long sessions = size / CHANGES_KEPT;
        List<Reading> readings = new ArrayList<>();
        readings.add(cost(size, n -> timers.async().start(id(n))).named(PLAIN));
        forEach(size, n -> timers.async().stop(id(n)));
        readings.add(cost(size, n -> timers.async().start(id(n), IN_GROUP)).named(GROUPED));
        readings.add(cost(size, n -> timers.timer("sla").async().start(id(n))).named(FROM_START));
        readings.add(cost(size, n -> remembered.async().start(id(n))).named(REMEMBERED));

        LongFunction<CompletionStage<?>> change = n -> remembered.async().start(id(size + n % sessions), restart);
        double bytes = cost(size, change).get(Metric.BYTES_PER_TIMER) * CHANGES_KEPT;
        readings.add(cost(size / 5, change).and(Metric.BYTES_PER_TIMER, bytes).named(FULL_HISTORY));
        return readings;
    }

    /** Returns the bytes that each call adds, and the time that Redis spends on it. */
    private Reading cost(long calls, LongFunction<CompletionStage<?>> call) {
        long bytesBefore = probe.dataBytes();
        double cpuBefore = probe.cpuSeconds();
        forEach(calls, call);
        return Reading.of(Metric.REDIS_MICROS_PER_CALL, (probe.cpuSeconds() - cpuBefore) * 1e6 / calls)
                .and(Metric.BYTES_PER_TIMER, (probe.dataBytes() - bytesBefore) / (double) calls);
    }

    private List<Reading> pages() {
        fill("few", size);
        fill("many", 10 * size);
        List<Reading> readings = new ArrayList<>(comparePages(PAGE, TimerQuery.of("few"), TimerQuery.of("many")));
        readings.addAll(comparePages(
                GROUP_PAGE,
                TimerQuery.of("few").group(GROUP),
                TimerQuery.of("many").group(GROUP)));
        fill("few-slas", size);
        fill("many-slas", 10 * size);
        readings.addAll(comparePages(
                STAGE_PAGE,
                TimerQuery.of("few-slas").stage("breach"),
                TimerQuery.of("many-slas").stage("breach")));
        return readings;
    }

    /** A tenth of the timers is in the group. */
    private void fill(String timer, long count) {
        StartOptions none = StartOptions.defaults();
        forEach(count, n -> timers.timer(timer).async().start(id(n), n % 10 == 0 ? IN_GROUP : none));
        require(timers.timer(timer).count(), count, "timers pending");
    }

    /** Walks both lists side by side, so that a machine that drifts favours neither. The first pages warm up. */
    private List<Reading> comparePages(String name, TimerQuery few, TimerQuery many) {
        List<TimerQuery> first = List.of(few, many);
        TimerQuery[] next = {few, many};
        int pages = (int) (size / few.getLimit());
        double[][] millis = new double[2][pages];
        for (int page = -pages / 5; page < pages; page++) {
            for (int list = 0; list < 2; list++) {
                long began = System.nanoTime();
                TimerPage found = admin.list(next[list]);
                millis[list][Math.max(0, page)] = (System.nanoTime() - began) / 1e6;
                require(found.entries().size(), few.getLimit(), "entries on a page");
                next[list] = found.next().map(next[list]::after).orElse(first.get(list));
            }
        }
        return List.of(
                Reading.of(Metric.P50_MILLIS, new Percentiles(millis[0]).at(50)).named(name),
                Reading.of(Metric.P50_MILLIS, new Percentiles(millis[1]).at(50)).named(name + AMONG_MORE));
    }

    private static void forEach(long count, LongFunction<CompletionStage<?>> call) {
        for (long from = 0; from < count; from += IN_FLIGHT) {
            LongStream.range(from, Math.min(count, from + IN_FLIGHT))
                    .mapToObj(n -> call.apply(n).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** As long as the ids of the other scenarios. */
    private static String id(long number) {
        return new UUID(number * 0x9E3779B97F4A7C15L, number).toString();
    }

    private static void require(long actual, long expected, String what) {
        if (actual != expected) {
            throw new IllegalStateException(String.format(Locale.ROOT, "%,d %s, not %,d", actual, what, expected));
        }
    }
}
