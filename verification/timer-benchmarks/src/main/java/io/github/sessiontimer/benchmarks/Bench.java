package io.github.sessiontimer.benchmarks;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import io.github.sessiontimer.benchmarks.harness.RunSettings;
import io.github.sessiontimer.benchmarks.harness.Runner;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import io.github.sessiontimer.benchmarks.report.BenchPage;
import io.github.sessiontimer.benchmarks.report.BenchReport;
import io.github.sessiontimer.benchmarks.report.JudgedStudy;
import io.github.sessiontimer.benchmarks.report.ProgressPrinter;
import io.github.sessiontimer.benchmarks.report.ResultFiles;
import io.github.sessiontimer.benchmarks.report.Results;
import io.github.sessiontimer.benchmarks.report.SpeedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
        exitCodeList = {
            "1:a scenario failed, as when a timer is lost",
            "2:bad arguments",
            "3:a row of --speed, --fairness or --server was missed"
        })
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
            names = "--speed",
            description = "Measures only the speed table, or its rows of the named scenarios, and judges it.")
    private boolean speed;

    @Option(
            names = "--fairness",
            description = "Measures only fairness between groups, or the named scenarios of it, and judges it.")
    private boolean fairness;

    @Option(
            names = "--server",
            description = "Measures only the timer server beside Restate and Temporal, and judges it.")
    private boolean server;

    @Option(
            names = "--scenarios",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Of: ${COMPLETION-CANDIDATES}. Default: those up to finding, without tenants-loopback, growth, scale-out and cluster.")
    private List<BenchScenario> scenarios = new ArrayList<>();

    @Option(
            names = "--systems",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Of: ${COMPLETION-CANDIDATES}. Default: all but the release; with --speed, those that each row needs.")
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
        ResultFiles speedFiles = new ResultFiles(output.resolve("speed"));
        ResultFiles otherFiles = new ResultFiles(output.resolve("results"));
        if (write) {
            write(new Results(speedFiles.load()), new Results(otherFiles.load()), output);
            return ExitCode.OK;
        }
        Results results = new Results(measure(output, speed ? speedFiles : otherFiles));
        require(!results.outcomes().isEmpty(), "Nothing to run: none of these systems takes part in these scenarios.");
        BenchReport report = new BenchReport(results, sizes(speed));
        String page = Files.readString(root.resolve("docs/benchmarks.md"));
        System.out.println("\n"
                + study().map(study -> study.text(results, page)).orElseGet(speed ? report::speedText : report::text));
        if (results.outcomes().stream().anyMatch(outcome -> outcome.failure() != null)) {
            System.err.println("Some scenarios failed. Their logs are in " + output);
            return FAILED;
        }
        boolean boundsHold = study().map(study -> study.boundsHold(results, page))
                .orElseGet(() -> !speed || report.speedBoundsHold());
        return smoke || boundsHold ? ExitCode.OK : MISSED;
    }

    private Optional<JudgedStudy> study() {
        if (fairness) {
            return Optional.of(JudgedStudy.FAIRNESS);
        }
        return server ? Optional.of(JudgedStudy.SERVER) : Optional.empty();
    }

    private void checkOptions() {
        require(rounds == null || rounds > 0, "--rounds must be 1 or more, but is " + rounds);
        require(timers > 0 && shards > 0, "--timers and --shards must be 1 or more");
        require(
                delayMillis >= 0 && delayMillis <= LONGEST_DELAY_MILLIS,
                "--delay must be from 0 to " + (int) LONGEST_DELAY_MILLIS + " milliseconds, but is " + delayMillis);
        require(
                !speed || speedScenarios().containsAll(scenarios),
                "The speed table has only these scenarios: " + speedScenarios() + ". Run the others without --speed.");
        require(
                Stream.of(speed, fairness, server).filter(chosen -> chosen).count() <= 1,
                "Choose one of --speed, --fairness and --server.");
        for (JudgedStudy study : JudgedStudy.values()) {
            List<BenchScenario> own =
                    Arrays.stream(BenchScenario.values()).filter(study::has).toList();
            boolean chosen = study().equals(Optional.of(study));
            require(
                    scenarios.stream().allMatch(scenario -> study.has(scenario) == chosen),
                    "These scenarios run with --" + study + ", and no others do: " + own);
        }
        require(
                !write || (!speed && study().isEmpty() && scenarios.isEmpty() && systems.isEmpty() && rounds == null),
                "--write measures nothing. Run the scenarios first, and then scripts/bench --write.");
    }

    private static List<BenchScenario> speedScenarios() {
        return Arrays.stream(BenchScenario.values())
                .filter(scenario -> SpeedTable.needs(Contender.STARTER, scenario))
                .toList();
    }

    private boolean isChosen(BenchScenario scenario) {
        if (!scenarios.isEmpty()) {
            return scenarios.contains(scenario);
        }
        if (study().isPresent()) {
            return study().get().has(scenario);
        }
        return speed ? speedScenarios().contains(scenario) : scenario.isDefault();
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), problem);
        }
    }

    private List<RoundResult> measure(Path output, ResultFiles files) {
        RunSettings settings = new RunSettings(
                sizes(speed),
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
                Arrays.stream(BenchScenario.values()).filter(this::isChosen).toList(),
                systems,
                speed ? SpeedTable::needs : Contender::runsByDefault);
        return outcomes;
    }

    private void write(Results ofSpeed, Results others, Path output) throws IOException {
        require(
                !ofSpeed.outcomes().isEmpty() || !others.outcomes().isEmpty(),
                "There are no results in " + output + ". Run scripts/bench first.");
        BenchPage page = new BenchPage(new BenchReport(ofSpeed, sizes(true)), new BenchReport(others, sizes(false)));
        Path directory = root.resolve("docs");
        if (smoke) {
            Files.copy(
                    directory.resolve("benchmarks.md"),
                    output.resolve("benchmarks.md"),
                    StandardCopyOption.REPLACE_EXISTING);
            directory = output;
        }
        System.out.println("Wrote " + page.writeTo(directory) + " to " + directory.resolve("benchmarks.md"));
    }

    private Sizes sizes(boolean ofSpeedTable) {
        if (smoke) {
            return Sizes.SMOKE;
        }
        if (fairness || server) {
            return fairness ? Sizes.FAIRNESS : Sizes.SERVER;
        }
        return ofSpeedTable ? Sizes.SPEED : Sizes.FULL;
    }
}
