package io.github.sessiontimer.benchmarks;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import io.github.sessiontimer.benchmarks.harness.Runner;
import io.github.sessiontimer.benchmarks.harness.Scenario;
import io.github.sessiontimer.benchmarks.harness.Settings;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import io.github.sessiontimer.benchmarks.report.Progress;
import io.github.sessiontimer.benchmarks.report.Report;
import io.github.sessiontimer.benchmarks.report.ResultFiles;
import io.github.sessiontimer.benchmarks.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind scripts/bench. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Session Timer beside its peers. A run of everything rewrites docs/benchmarks.md.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"1:a scenario failed, as when a timer is lost", "2:bad arguments", "3:a must was missed"})
public final class Bench implements Callable<Integer> {

    private static final int FAILED = 1;
    private static final int MISSED = 3;

    @Option(
            names = "--scenarios",
            split = ",",
            paramLabel = "NAME",
            description = "Of: ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Scenario> scenarios = new ArrayList<>();

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Of: ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Contender> systems = new ArrayList<>();

    @Option(names = "--targets", description = "Only the target table: its scenarios, and the three systems in it.")
    private boolean targets;

    @Option(names = "--rounds", paramLabel = "N", description = "For those three systems. Default: ${DEFAULT-VALUE}.")
    private int rounds = 5;

    @Option(
            names = "--other-rounds",
            paramLabel = "N",
            description = "For the other peers, and the scenarios from mix on. Default: ${DEFAULT-VALUE}.")
    private int otherRounds = 1;

    @Option(names = "--smoke", description = "Tiny sizes, to see that it all works. Leaves docs/ alone.")
    private boolean smoke;

    @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for the measured JVMs, as --jvm=-Xlog:gc.")
    private List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--jfr", description = "Writes a flight recording of each measured JVM to target/bench.")
    private boolean flightRecorder;

    @Option(names = "--commandstats", description = "Prints INFO commandstats for each measurement.")
    private boolean commandStats;

    @Option(names = "--report", description = "Measures nothing; rewrites docs/ from the results in target/bench.")
    private boolean reportOnly;

    @SuppressWarnings("unused") // The script acts on it.
    @Option(names = "--no-build", description = "Uses what the last run built.")
    private boolean noBuild;

    @SuppressWarnings("unused") // Picocli acts on it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    private boolean help;

    private final Path root = Path.of(System.getProperty("project.root", "")).toAbsolutePath();

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Path output = Files.createDirectories(root.resolve(smoke ? "target/bench-smoke" : "target/bench"));
        ResultFiles files = new ResultFiles(output.resolve("results"));
        List<Outcome> outcomes = reportOnly ? files.load() : measure(output, files);
        if (outcomes.isEmpty()) {
            System.err.println(
                    reportOnly
                            ? "There are no results in " + output + ". Run scripts/bench first."
                            : "Nothing to run: none of these systems takes part in these scenarios and rounds.");
            return CommandLine.ExitCode.USAGE;
        }
        Report report = new Report(new Results(outcomes), sizes());
        System.out.println("\n" + report.text());
        if (reportOnly || (scenarios.isEmpty() && systems.isEmpty() && !targets)) {
            System.out.println("Wrote " + report.writeTo(smoke ? output : root.resolve("docs")));
        }
        if (outcomes.stream().anyMatch(outcome -> outcome.failure() != null)) {
            System.err.println("Some scenarios failed. Their logs are in " + output);
            return FAILED;
        }
        return smoke || report.mustsHold() ? CommandLine.ExitCode.OK : MISSED;
    }

    private List<Outcome> measure(Path output, ResultFiles files) {
        List<Outcome> outcomes = new ArrayList<>();
        Progress progress = new Progress();
        Settings settings =
                new Settings(sizes(), root.resolve("verification/timer-benchmarks"), output, jvmFlags, flightRecorder, commandStats);
        Runner runner = new Runner(settings, outcome -> {
            outcomes.add(outcome);
            files.save(outcome);
            progress.print(outcome);
        });
        List<Scenario> compared = chosen(Scenario.values(), scenarios, Scenario::isCompared);
        runner.compare(chosen(Contender.values(), systems, Contender::isInEveryRound), compared, rounds);
        if (!targets) {
            if (systems.isEmpty() || systems.contains(Contender.STARTER)) {
                chosen(Scenario.values(), scenarios, scenario -> !scenario.isCompared())
                        .forEach(scenario -> runner.study(scenario, otherRounds));
            }
            runner.compare(chosen(Contender.values(), systems, peer -> !peer.isInEveryRound()), compared, otherRounds);
        }
        return outcomes;
    }

    private static <T> List<T> chosen(T[] all, List<T> named, Predicate<T> kind) {
        return Arrays.stream(all)
                .filter(each -> named.isEmpty() || named.contains(each))
                .filter(kind)
                .toList();
    }

    private Sizes sizes() {
        return smoke ? Sizes.SMOKE : Sizes.FULL;
    }
}
