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
import java.util.concurrent.TimeUnit;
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

    private static final int RATE = 2400;
    private static final int BRIEF_RATE = 1000;

    /** Of the faults on one topology, one in this many is a stall. */
    private static final int FAULTS_PER_STALL = 7;

    private static final Path ROOT = Path.of(System.getProperty("project.root", "."));
    private static final Path OUTPUT = Path.of("verification", "timer-benchmarks", "target", "soak");

    @Option(
            names = "--topologies",
            split = ",",
            paramLabel = "NAME",
            description = "standalone, sentinel, cluster (default: all)")
    private List<RedisLayout> topologies = List.of(RedisLayout.values());

    @Option(names = "--phases", split = ",", paramLabel = "NAME", description = "deploy, stalls, faults (default: all)")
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
            description =
                    "new sessions a second (default: " + RATE + "; " + BRIEF_RATE + " with --break or --durability)")
    private @Nullable Integer rate;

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

    @Option(names = "--write", description = "also write the figures into docs/reliability.md")
    private boolean write;

    @Option(names = "--no-build", description = "use the last build")
    @SuppressWarnings("UnusedVariable") // The script reads it.
    private boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this text")
    @SuppressWarnings("UnusedVariable") // Picocli reads it.
    private boolean help;

    private final long beganAt = System.nanoTime();
    private final List<String> arguments;
    private final List<SoakRun> runs = new ArrayList<>();

    private Soak(String[] arguments) {
        this.arguments = List.of(arguments);
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Soak(args))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(
                instances == null || instances >= 2,
                "--instances must be at least 2, so that one can take over from another.");
        require(timers >= 0 && faults >= 0, "--timers and --faults cannot be negative.");
        require(
                rate == null || rate >= Objects.requireNonNullElse(instances, 3),
                "--rate must be at least one session a second for each instance.");
        require(toleranceSeconds >= 1, "--tolerance must be at least 1 second.");
        require(bugs == null || !durability, "--break and --durability are separate runs. Choose one.");
        if (bugs != null) {
            return plant(bugs.isEmpty() ? List.of(PlantedBug.values()) : bugs);
        }
        return durability ? measureDurability() : soak();
    }

    private int soak() throws IOException, InterruptedException {
        for (RedisLayout layout : topologies) {
            require(
                    !setupsFor(layout).isEmpty(),
                    "None of --kinds applies to " + layout.label + " in these --phases. Leave it out of --topologies.");
        }
        RunSize size = new RunSize(
                share(timers),
                (int) share(faults),
                Objects.requireNonNullElse(rate, RATE),
                Objects.requireNonNullElse(instances, 3),
                seed);
        for (RedisLayout layout : topologies) {
            soak(setupsFor(layout), size);
        }
        publish("soak", SoakReport.soak(runs), size);
        return exit(
                runs.stream().allMatch(run -> run.result().passed()), "No promise was broken", "A promise was broken");
    }

    /** Runs the phases on one topology. The last one makes up the timers and faults that are still wanted. */
    private void soak(List<SoakSetup> setups, RunSize size) throws IOException, InterruptedException {
        long timersLeft = size.timers();
        int faultsLeft = size.faults();
        for (SoakSetup setup : setups) {
            int ownFaults = setup.phase() == Phase.STALLS ? Math.max(2, size.faults() / FAULTS_PER_STALL) : 0;
            boolean last = setup.equals(setups.get(setups.size() - 1));
            SoakRun run = run("soak", setup, last ? size.with(timersLeft, faultsLeft) : size.with(0, ownFaults));
            run.result().examples().forEach(System.err::println);
            timersLeft -= run.timers();
            faultsLeft -= run.faults();
        }
    }

    private List<SoakSetup> setupsFor(RedisLayout layout) {
        List<SoakSetup> setups = new ArrayList<>();
        for (Phase phase : EnumSet.copyOf(phases)) {
            List<Fault.Kind> chosen = phase.faults().stream()
                    .filter(layout::allows)
                    .filter(kinds::contains)
                    .toList();
            if (phase == Phase.DEPLOY
                    ? kinds.contains(Fault.Kind.DEPLOY) || kinds.contains(Fault.Kind.ROLLBACK)
                    : !chosen.isEmpty()) {
                setups.add(SoakSetup.durable(layout, phase, chosen));
            }
        }
        return setups;
    }

    private int plant(List<PlantedBug> chosen) throws IOException, InterruptedException {
        boolean allCaught = true;
        for (PlantedBug bug : chosen) {
            allCaught &= run("break", SoakSetup.with(bug), briefSize()).result().count(bug.expected) > 0;
        }
        publish("break", SoakReport.plantedBugs(runs), briefSize());
        return exit(allCaught, "Every bug was caught", "A bug was not caught");
    }

    private int measureDurability() throws IOException, InterruptedException {
        for (SoakSetup setup : SoakSetup.durabilities()) {
            run("durability", setup, briefSize());
        }
        publish("durability", SoakReport.durability(runs), briefSize());
        return 0;
    }

    private RunSize briefSize() {
        return new RunSize(
                10_000,
                3,
                Objects.requireNonNullElse(rate, BRIEF_RATE),
                Objects.requireNonNullElse(instances, 2),
                seed);
    }

    private long share(long total) {
        return (total + topologies.size() - 1) / topologies.size();
    }

    private SoakRun run(String mode, SoakSetup setup, RunSize size) throws IOException, InterruptedException {
        Path directory = OUTPUT.resolve(mode + "-" + (runs.size() + 1));
        System.err.println("==> " + setup.label() + "; history and logs go to " + directory);
        SoakRun run = SoakRun.of(setup, size, Duration.ofSeconds(toleranceSeconds), ROOT.resolve(directory));
        System.err.println("Found: " + run.result().findings());
        runs.add(run);
        return run;
    }

    private void publish(String section, String tables, RunSize size) throws IOException {
        List<String> command = new ArrayList<>(List.of("scripts/soak"));
        command.addAll(arguments);
        command.removeAll(List.of("--write", "--no-build"));
        String markdown =
                "`%s` took %d s: %d instances, %d new sessions a second, seed %d, Redis %s, Java %s, %d cores (%s %s).\n\n%s"
                        .formatted(
                                String.join(" ", command),
                                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - beganAt),
                                size.instances(),
                                size.rate(),
                                size.seed(),
                                runs.get(0).redisVersion(),
                                Runtime.version().feature(),
                                Runtime.getRuntime().availableProcessors(),
                                System.getProperty("os.name"),
                                System.getProperty("os.arch"),
                                tables);
        System.out.println(markdown);
        if (write) {
            new MarkdownSection(ROOT.resolve("docs/reliability.md"), section).write(markdown);
        }
    }

    private static int exit(boolean passed, String success, String failure) {
        System.err.println("==> " + (passed ? success : failure));
        return passed ? 0 : 1;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this), message);
        }
    }
}
