package io.github.sessiontimer.benchmarks;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import io.github.sessiontimer.benchmarks.harness.RunSettings;
import io.github.sessiontimer.benchmarks.harness.Runner;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import io.github.sessiontimer.benchmarks.report.BenchPage;
import io.github.sessiontimer.benchmarks.report.BenchReport;
import io.github.sessiontimer.benchmarks.report.ProgressPrinter;
import io.github.sessiontimer.benchmarks.report.ResultFiles;
import io.github.sessiontimer.benchmarks.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The program behind scripts/bench. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Session Timer beside its peers, prints the results and keeps them for --write.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"1:a scenario failed, as when a timer is lost", "2:bad arguments", "3:a must was missed"})
public final class Bench implements Callable<Integer> {

    private static final int FAILED = 1;
    private static final int MISSED = 3;
    private static final double DEFAULT_DELAY_MILLIS = 1;
    private static final double LONGEST_DELAY_MILLIS = 50;
    private static final int DEFAULT_TIMERS = 100;
    private static final int DEFAULT_SHARDS = 256;

    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @Spec
    private CommandSpec command;

    @Option(
            names = "--scenarios",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Of: ${COMPLETION-CANDIDATES}. Default: all but tenants-loopback, growth, scale-out and cluster.")
    private List<BenchScenario> scenarios = new ArrayList<>();

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description = "Of: ${COMPLETION-CANDIDATES}. Default: all, the release only for the desk and memory.")
    private List<Contender> systems = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Default: 5, and fewer for the slow scenarios.")
    private @Nullable Integer rounds;

    @Option(names = "--delay", paramLabel = "MILLIS", description = "What the network adds each way. Default: 1.")
    private double delayMillis = DEFAULT_DELAY_MILLIS;

    @Option(names = "--timers", paramLabel = "N", description = "For timers-and-shards. Default: ${DEFAULT-VALUE}.")
    private int timers = DEFAULT_TIMERS;

    @Option(names = "--shards", paramLabel = "N", description = "For timers-and-shards. Default: ${DEFAULT-VALUE}.")
    private int shards = DEFAULT_SHARDS;

    @Option(names = "--write", description = "Measures nothing; redraws docs/benchmarks.md from the kept results.")
    private boolean write;

    @Option(names = "--smoke", description = "Tiny sizes and one round, to see that it all works. Leaves docs/ alone.")
    private boolean smoke;

    @Option(names = "--jvm", paramLabel = "FLAG", description = "A flag for the measured JVMs, as --jvm=-Xlog:gc.")
    private List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--jfr", description = "Writes a flight recording of each measured JVM to target/bench.")
    private boolean flightRecorder;

    @Option(names = "--commandstats", description = "Prints INFO commandstats for each measurement.")
    private boolean commandStats;

    @SuppressWarnings("unused") // Picocli reads it.
    @Mixin
    private final ScriptOptions scriptOptions = new ScriptOptions();

    private final Path root = Path.of(System.getProperty("project.root", "")).toAbsolutePath();

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        checkOptions();
        Path output = Files.createDirectories(root.resolve(smoke ? "target/bench-smoke" : "target/bench"));
        ResultFiles files = new ResultFiles(output.resolve("results"));
        Results results = new Results(write ? files.load() : measure(output, files));
        require(
                !results.outcomes().isEmpty(),
                write
                        ? "There are no results in " + output + ". Run scripts/bench first."
                        : "Nothing to run: none of these systems takes part in these scenarios.");
        BenchReport report = new BenchReport(results, sizes());
        System.out.println("\n" + report.text());
        if (write) {
            write(new BenchPage(results, sizes()), output);
        }
        if (results.outcomes().stream().anyMatch(outcome -> outcome.failure() != null)) {
            System.err.println("Some scenarios failed. Their logs are in " + output);
            return FAILED;
        }
        return smoke || report.mustsHold() ? ExitCode.OK : MISSED;
    }

    private void checkOptions() {
        require(rounds == null || rounds > 0, "--rounds must be 1 or more, but is " + rounds);
        require(timers > 0 && shards > 0, "--timers and --shards must be 1 or more");
        require(
                delayMillis >= 0 && delayMillis <= LONGEST_DELAY_MILLIS,
                "--delay must be from 0 to " + (int) LONGEST_DELAY_MILLIS + " milliseconds, but is " + delayMillis);
        require(
                !write || (scenarios.isEmpty() && systems.isEmpty() && rounds == null),
                "--write measures nothing. Run the scenarios first, and then scripts/bench --write.");
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), problem);
        }
    }

    private List<RoundResult> measure(Path output, ResultFiles files) {
        RunSettings settings = new RunSettings(
                sizes(),
                Duration.ofNanos(Math.round(delayMillis * 1e6)),
                timers,
                shards,
                root.resolve("verification/timer-benchmarks"),
                output,
                jvmFlags,
                flightRecorder,
                commandStats);
        // The page describes the default conditions, so an experiment must not replace its results.
        boolean keep = delayMillis == DEFAULT_DELAY_MILLIS && timers == DEFAULT_TIMERS && shards == DEFAULT_SHARDS;
        List<RoundResult> outcomes = new ArrayList<>();
        ProgressPrinter progress = new ProgressPrinter();
        Runner runner = new Runner(settings, smoke && rounds == null ? Integer.valueOf(1) : rounds, outcome -> {
            outcomes.add(outcome);
            if (keep) {
                files.save(outcome);
            }
            progress.print(outcome);
        });
        runner.run(
                Arrays.stream(BenchScenario.values())
                        .filter(scenario -> scenarios.isEmpty() ? scenario.isDefault() : scenarios.contains(scenario))
                        .toList(),
                systems);
        return outcomes;
    }

    private void write(BenchPage page, Path output) throws IOException {
        Path directory = root.resolve("docs");
        if (smoke) {
            Files.copy(
                    directory.resolve("benchmarks.md"),
                    output.resolve("benchmarks.md"),
                    StandardCopyOption.REPLACE_EXISTING);
            directory = output;
        }
        System.out.println("Wrote " + page.writeTo(directory) + " to " + directory.resolve("benchmarks.md"));
        if (!page.missingComparisons().isEmpty()) {
            System.out.println(
                    "Left the comparisons as they are: there are no results of " + page.missingComparisons());
        }
    }

    private Sizes sizes() {
        return smoke ? Sizes.SMOKE : Sizes.FULL;
    }
}
