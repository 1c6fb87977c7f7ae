package io.github.sessiontimer.simulation;

import com.sun.management.OperatingSystemMXBean;
import io.github.sessiontimer.simulation.world.Journal.Count;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The program behind {@code scripts/simulate}. */
@CommandLine.Command(
        name = "scripts/simulate",
        description = "Runs the library on virtual time, with faults, and checks its promises. See docs/simulation.md.",
        sortOptions = false)
public final class Simulate implements Callable<Integer> {

    private static final int SEEDS_PER_REPORT = 50;

    /** Both ends are included. */
    record Seeds(long first, long last) {

        static Seeds parse(String text) {
            String[] ends = text.split("\\.\\.", -1);
            if (ends.length > 2
                    || !Stream.of(ends).allMatch(end -> end.matches("\\d{1,18}"))
                    || Long.parseLong(ends[0]) > Long.parseLong(ends[ends.length - 1])) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is neither a seed, such as 7, nor a rising range, such as 1..100.");
            }
            return new Seeds(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
        }
    }

    @Option(
            names = {"--seed", "--seeds"},
            required = true,
            paramLabel = "N|A..B",
            description = "One seed, or a range.")
    private Seeds seeds;

    @Option(
            names = "--session",
            paramLabel = "ID",
            description = "Print the settings, and all that happens to this session. A timer's name gives its polls.")
    private String session;

    @Option(names = "--threads", paramLabel = "N", description = "How many seeds run at once. Default: 1.")
    private int threads = 1;

    @Option(names = "--seconds", paramLabel = "N", description = "Begin no further seed after this time.")
    private long timeLimit = Long.MAX_VALUE;

    @Option(
            names = "--timers",
            paramLabel = "N",
            description = "End once so many timers have run, and --faults is met.")
    private long enoughTimers;

    @Option(names = "--faults", paramLabel = "N", description = "End after so many faults, once --timers is met.")
    private long enoughFaults;

    @Option(names = "--keep-going", description = "Do not end at the first seed that fails.")
    private boolean keepGoing;

    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    boolean help;

    private final Map<Count, Long> totals = new EnumMap<>(Count.class);
    private final long began = System.nanoTime();
    private long taken;
    private long passed;
    private long failed;
    private long digest;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Simulate())
                .registerConverter(Seeds.class, Seeds::parse)
                .execute(args));
    }

    @Override
    public Integer call() {
        Executor ownThread = task -> new Thread(task).start();
        CompletableFuture.allOf(IntStream.range(0, Math.max(1, threads))
                        .mapToObj(thread -> CompletableFuture.runAsync(this::runSeeds, ownThread))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        System.out.println(summary());
        System.out.printf("digest %016x%n", digest);
        return failed == 0 ? 0 : 1;
    }

    private String summary() {
        String counts = Stream.of(Count.values())
                .map(count -> String.format(
                        Locale.ROOT, "%,d %s", totalOf(count), count.name().toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining(", "));
        double cpuSeconds =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e9;
        return String.format(
                Locale.ROOT,
                "%,d passed, %,d failed: %s, in %.1f s and %.1f CPU-seconds, %,.0f timers a CPU-second",
                passed,
                failed,
                counts,
                (System.nanoTime() - began) / 1e9,
                cpuSeconds,
                totalOf(Count.TIMERS) / cpuSeconds);
    }

    private long totalOf(Count count) {
        return totals.getOrDefault(count, 0L);
    }

    private void runSeeds() {
        for (OptionalLong seed = nextSeed(); seed.isPresent(); seed = nextSeed()) {
            Simulation run = new Simulation(seed.getAsLong(), session);
            if (session != null) {
                System.out.println(run.describeSetup() + "\n"
                        + String.join("\n", run.journal().story()));
            }
            if (run.hasFailed()) {
                System.out.println(run.describeFailure());
            }
            add(run);
        }
    }

    private synchronized OptionalLong nextSeed() {
        boolean isEnough = (enoughTimers > 0 || enoughFaults > 0)
                && totalOf(Count.TIMERS) >= enoughTimers
                && totalOf(Count.FAULTS) >= enoughFaults;
        boolean goesOn = taken <= seeds.last - seeds.first
                && !isEnough
                && (keepGoing || failed == 0)
                && (taken == 0 || (System.nanoTime() - began) / 1e9 < timeLimit);
        return goesOn ? OptionalLong.of(seeds.first + taken++) : OptionalLong.empty();
    }

    /** The digests are added up, so the order in which seeds end plays no part. */
    private synchronized void add(Simulation run) {
        Stream.of(Count.values())
                .forEach(count -> totals.merge(count, run.journal().countOf(count), Long::sum));
        digest += run.journal().digest();
        failed += run.hasFailed() ? 1 : 0;
        passed += run.hasFailed() ? 0 : 1;
        if ((passed + failed) % SEEDS_PER_REPORT == 0) {
            System.out.println("so far " + summary());
        }
    }
}
