package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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

    private static final Path ROOT = Path.of(System.getProperty("project.root", "."));
    private static final Path OUTPUT = Path.of("verification", "timer-benchmarks", "target", "soak");

    @Option(
            names = "--topologies",
            split = ",",
            paramLabel = "NAME",
            description = "standalone, sentinel, cluster (default: all)")
    private List<Topology> topologies = List.of(Topology.values());

    @Option(
            names = "--timers",
            paramLabel = "N",
            description = "the least number to start, over all topologies (default: 1000000)")
    private long timers = 1_000_000;

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "the least number to inject, over all topologies (default: 100)")
    private int faults = 100;

    @Option(
            names = "--kinds",
            split = ",",
            paramLabel = "KIND",
            description = "only these faults: ${COMPLETION-CANDIDATES}")
    private List<Fault.Kind> kinds = List.of(Fault.Kind.values());

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "new sessions a second (default: 3000; 1000 with --break or --durability)")
    private @Nullable Integer rate;

    @Option(names = "--instances", paramLabel = "N", description = "instance JVMs (default: 3)")
    private int instances = 3;

    @Option(names = "--seed", paramLabel = "N", description = "decides the faults and the sessions' calls (default: 1)")
    private long seed = 1;

    @Option(
            names = "--break",
            arity = "0..*",
            split = ",",
            paramLabel = "BUG",
            description = "instead, put in each of these bugs and exit with 1 unless it is caught:"
                    + " lease, renewal, token, stop, record, run, deadline (default: all)")
    private @Nullable List<Sabotage> sabotages;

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
        require(instances >= 2, "--instances must be at least 2, so that one can take over from another.");
        require(timers >= 0 && faults >= 0, "--timers and --faults cannot be negative.");
        require(rate == null || rate >= instances, "--rate must be at least one session a second for each instance.");
        require(sabotages == null || !durability, "--break and --durability are separate runs. Choose one.");
        if (sabotages != null) {
            return sabotage(sabotages.isEmpty() ? List.of(Sabotage.values()) : sabotages);
        }
        return durability ? measureDurability() : soak();
    }

    private int soak() throws IOException, InterruptedException {
        List<Scenario> scenarios = new ArrayList<>();
        for (Topology topology : topologies) {
            List<Fault.Kind> chosen =
                    topology.faults().stream().filter(kinds::contains).toList();
            require(
                    !chosen.isEmpty(),
                    "None of --kinds applies to " + topology.label + ". Leave it out of --topologies.");
            scenarios.add(Scenario.durable(topology, chosen));
        }
        Dose dose =
                new Dose(share(timers), (int) share(faults), Objects.requireNonNullElse(rate, 3000), instances, seed);
        List<Run> runs = run("soak", scenarios, dose);
        publish("soak", Report.soak(runs), runs, dose);
        runs.forEach(run -> run.verdict().examples().forEach(System.err::println));
        return exit(
                runs.stream().allMatch(run -> run.verdict().passed()), "No promise was broken", "A promise was broken");
    }

    private int sabotage(List<Sabotage> bugs) throws IOException, InterruptedException {
        Dose dose = briefDose();
        List<Run> runs = run("break", bugs.stream().map(Scenario::sabotaged).toList(), dose);
        publish("break", Report.sabotage(runs), runs, dose);
        boolean caught = runs.stream()
                .allMatch(run -> run.verdict()
                                .count(Objects.requireNonNull(run.scenario().sabotage()).expected)
                        > 0);
        return exit(caught, "Every bug was caught", "A bug was not caught");
    }

    private int measureDurability() throws IOException, InterruptedException {
        Dose dose = briefDose();
        List<Run> runs = run("durability", Scenario.durabilities(), dose);
        publish("durability", Report.durability(runs), runs, dose);
        return 0;
    }

    private Dose briefDose() {
        return new Dose(10_000, 3, Objects.requireNonNullElse(rate, 1000), instances, seed);
    }

    private long share(long total) {
        return (total + topologies.size() - 1) / topologies.size();
    }

    private static List<Run> run(String mode, List<Scenario> scenarios, Dose dose)
            throws IOException, InterruptedException {
        List<Run> runs = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            Path directory = OUTPUT.resolve(mode + "-" + (runs.size() + 1));
            System.err.println("==> " + scenario.label() + "; history and logs go to " + directory);
            runs.add(Run.of(scenario, dose, ROOT.resolve(directory)));
        }
        return runs;
    }

    private void publish(String section, String tables, List<Run> runs, Dose dose) throws IOException {
        List<String> command = new ArrayList<>(List.of("scripts/soak"));
        command.addAll(arguments);
        command.removeAll(List.of("--write", "--no-build"));
        String markdown =
                "`%s` took %d s: %d instances, %d new sessions a second, seed %d, Redis %s, Java %s, %d cores (%s %s).\n\n%s"
                        .formatted(
                                String.join(" ", command),
                                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - beganAt),
                                dose.instances(),
                                dose.rate(),
                                dose.seed(),
                                runs.get(0).redisVersion(),
                                Runtime.version().feature(),
                                Runtime.getRuntime().availableProcessors(),
                                System.getProperty("os.name"),
                                System.getProperty("os.arch"),
                                tables);
        System.out.println(markdown);
        if (write) {
            new Page(ROOT.resolve("docs/reliability.md"), section).write(markdown);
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
