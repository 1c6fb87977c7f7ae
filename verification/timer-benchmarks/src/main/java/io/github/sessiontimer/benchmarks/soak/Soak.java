package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line of {@code scripts/soak}. */
@Command(
        name = "scripts/soak",
        sortOptions = false,
        usageHelpWidth = 120,
        description = {
            "Runs instances under load with seeded random faults, on Redis servers that it starts on loopback, and",
            "checks every call and delivery. Exits with 1 if a promise was broken. See docs/reliability.md."
        })
public final class Soak implements Callable<Integer> {

    private static final int RATE = 7500;
    /** More would leave the waves too little of two cores. */
    private static final int STEADY_RATE = 60;

    private static final int BREAK_RATE = 600;
    private static final int DURABILITY_RATE = 1000;

    static final Path ROOT = Path.of(System.getProperty("project.root", "."));
    private static final Path OUTPUT = Path.of("verification", "timer-benchmarks", "target", "soak");

    @Option(
            names = "--topologies",
            split = ",",
            paramLabel = "NAME",
            description = "standalone, sentinel, cluster (default: all)")
    private List<RedisLayout> topologies = List.of(RedisLayout.CLUSTER, RedisLayout.SENTINEL, RedisLayout.STANDALONE);

    @Option(names = "--phases", split = ",", paramLabel = "NAME", description = "stalls, faults (default: all)")
    private List<Phase> phases = List.of(Phase.values());

    @Option(
            names = "--timers",
            paramLabel = "N",
            description = "the least number to start, over all topologies (default: 3000000)")
    private long timers = 3_000_000;

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "the least number to inject, over all topologies (default: 300)")
    private int faults = 300;

    @Option(
            names = "--kinds",
            split = ",",
            paramLabel = "KIND",
            description = "only these faults: ${COMPLETION-CANDIDATES}")
    private List<Fault.Kind> kinds = List.of(Fault.Kind.values());

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "the most new sessions a second (default: " + RATE + "; " + BREAK_RATE + " with --break; "
                    + DURABILITY_RATE + " with --durability)")
    private @Nullable Integer rate;

    @Option(
            names = "--steady-rate",
            paramLabel = "N",
            description = "how many of them mix all kinds of calls, at many times the cost of the rest (default: "
                    + STEADY_RATE + ")")
    private int steadyRate = STEADY_RATE;

    @Option(
            names = "--tolerance",
            paramLabel = "SECONDS",
            description = "how long a timeout may wait once no fault holds it back (default: 2)")
    private int toleranceSeconds = 2;

    @Option(
            names = "--instances",
            paramLabel = "N",
            description = "instance JVMs (default: 3; 2 with --break or --durability)")
    private @Nullable Integer instances;

    @Option(names = "--seed", paramLabel = "N", description = "decides the faults and the sessions' calls (default: 1)")
    private long seed = 1;

    @Option(
            names = "--break",
            arity = "0..*",
            split = ",",
            paramLabel = "BUG",
            description = "instead, put in each of these bugs and exit with 1 unless it is caught:"
                    + " ${COMPLETION-CANDIDATES} (default: all)")
    private @Nullable List<PlantedBug> bugs;

    @Option(names = "--durability", description = "instead, measure what Redis loses under weaker settings")
    private boolean durability;

    @Option(
            names = "--recheck",
            description = "run nothing, and check the histories of the last soak, --break or --durability again")
    private boolean recheck;

    @Option(names = "--write", description = "also write the figures into docs/reliability.md")
    private boolean write;

    @Option(names = "--no-build", description = "skip Maven, and use the last build")
    @SuppressWarnings("UnusedVariable") // The script reads it.
    private boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this text")
    @SuppressWarnings("UnusedVariable") // Picocli reads it.
    private boolean help;

    private final List<String> arguments;

    private Soak(String[] arguments) {
        this.arguments = List.of(arguments);
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Soak(args))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        checkOptions();
        String section = bugs != null ? "break" : durability ? "durability" : "soak";
        Path directory = ROOT.resolve(OUTPUT).resolve(section);
        Duration tolerance = Duration.ofSeconds(toleranceSeconds);
        RunSeries series = new RunSeries(directory, command(), tolerance);
        if (recheck) {
            series.checkEarlierRuns();
            require(!series.runs().isEmpty(), directory + " holds no run to check. Leave out --recheck to make one.");
        } else {
            series.deleteEarlierRuns();
            run(series);
        }

        List<SoakRun> runs = series.runs();
        String markdown = SoakReport.introduction(runs, tolerance) + "\n" + tables(runs);
        System.out.println(markdown);
        if (write) {
            new MarkdownSection(ROOT.resolve("docs/reliability.md"), section).write(markdown);
        }
        return verdict(runs);
    }

    private void checkOptions() {
        require(
                instances == null || instances >= 2,
                "--instances must be at least 2, so that one can take over from another.");
        require(timers >= 0 && faults >= 0, "--timers and --faults cannot be negative.");
        require(
                rate == null || rate >= Objects.requireNonNullElse(instances, 3),
                "--rate must be at least one session a second for each instance.");
        require(
                steadyRate >= Objects.requireNonNullElse(instances, 3),
                "--steady-rate must be at least one session a second for each instance.");
        require(toleranceSeconds >= 1, "--tolerance must be at least 1 second.");
        require(bugs == null || !durability, "--break and --durability are separate runs. Choose one.");
        for (RedisLayout layout : topologies) {
            require(
                    !setupsFor(layout).isEmpty(),
                    "None of --kinds applies to " + layout.label + " in these --phases. Leave it out of --topologies.");
        }
    }

    private void run(RunSeries series) throws IOException, InterruptedException, ExecutionException {
        if (bugs != null) {
            series.plant(bugs.isEmpty() ? List.of(PlantedBug.values()) : bugs, size(2_500, 3, BREAK_RATE, 2));
        } else if (durability) {
            for (SoakSetup setup : SoakSetup.durabilities()) {
                series.run(setup, size(10_000, 3, DURABILITY_RATE, 2));
            }
        } else {
            soak(series);
        }
    }

    /** Each topology gets its share of the faults. The last one goes on until all together have had the timers. */
    private void soak(RunSeries series) throws IOException, InterruptedException {
        int faultsEach = (faults + topologies.size() - 1) / topologies.size();
        for (int i = 0; i < topologies.size(); i++) {
            long timersLeft =
                    timers - series.runs().stream().mapToLong(SoakRun::timers).sum();
            series.runPhases(
                    setupsFor(topologies.get(i)),
                    size(i == topologies.size() - 1 ? timersLeft : 0, faultsEach, RATE, 3));
        }
    }

    private String tables(List<SoakRun> runs) {
        if (bugs != null) {
            return SoakReport.plantedBugs(runs);
        }
        return durability ? SoakReport.durability(runs) : SoakReport.soak(runs);
    }

    private int verdict(List<SoakRun> runs) {
        if (runs.stream().anyMatch(SoakRun::brokeOff)) {
            return exit(1, "A run broke off");
        }
        if (bugs != null) {
            return runs.stream().allMatch(SoakRun::caughtItsBug)
                    ? exit(0, "Every bug was caught")
                    : exit(1, "A bug was not caught");
        }
        if (durability) {
            return 0;
        }
        return runs.stream().allMatch(run -> run.result().passed())
                ? exit(0, "No promise was broken")
                : exit(1, "A promise was broken");
    }

    private List<SoakSetup> setupsFor(RedisLayout layout) {
        List<SoakSetup> setups = new ArrayList<>();
        for (Phase phase : EnumSet.copyOf(phases)) {
            List<Fault.Kind> chosen = phase.faults().stream()
                    .filter(layout::allows)
                    .filter(kinds::contains)
                    .toList();
            if (!chosen.isEmpty()) {
                setups.add(SoakSetup.durable(layout, phase, chosen, true));
            }
        }
        return setups;
    }

    private RunSize size(long timerCount, int faultCount, int defaultRate, int defaultInstances) {
        return new RunSize(
                timerCount,
                faultCount,
                Objects.requireNonNullElse(rate, defaultRate),
                steadyRate,
                Objects.requireNonNullElse(instances, defaultInstances),
                seed);
    }

    /** The command line, without the options that make no difference to the figures. */
    private String command() {
        List<String> words = new ArrayList<>(List.of("scripts/soak"));
        words.addAll(arguments);
        words.removeAll(List.of("--write", "--no-build"));
        return String.join(" ", words);
    }

    private static int exit(int status, String message) {
        System.err.println("==> " + message);
        return status;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this), message);
        }
    }
}
