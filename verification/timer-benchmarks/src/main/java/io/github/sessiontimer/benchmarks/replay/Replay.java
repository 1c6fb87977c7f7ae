package io.github.sessiontimer.benchmarks.replay;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.ScriptOptions;
import io.github.sessiontimer.benchmarks.replay.ImpliedTimeouts.Timeout;
import io.github.sessiontimer.benchmarks.replay.ReplayVerdict.Arrival;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The program behind scripts/replay. */
@Command(
        name = "scripts/replay",
        sortOptions = false,
        usageHelpWidth = 110,
        description = {
            "Replays chats through two instances on one Redis, and checks that just the implied timeouts come.",
            "An agent's message starts the chat's timer unless it is running; a customer's stops it."
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"1:a timeout was missing, extra, repeated or early", "2:bad arguments, or a bad trace"})
public final class Replay implements Callable<Integer> {

    private static final int EXAMPLES = 5;
    private static final Duration LONGEST_REPLAY = Duration.ofDays(1);

    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    @Spec
    private CommandSpec command;

    @Parameters(
            paramLabel = "TRACE",
            description = "A CSV file with the columns second, session, sequence and role (agent or customer).")
    private Path file = Path.of("");

    @Option(names = "--timeout", paramLabel = "TIME", description = "In the trace's time. Default: 150s.")
    private Duration timeout = Duration.ofSeconds(150);

    @Option(names = "--speed", paramLabel = "N", description = "Times real speed. Default: 60.")
    private double speed = 60;

    @Option(names = "--list", description = "Only lists the timeouts that the trace implies.")
    private boolean list;

    @SuppressWarnings("unused") // Picocli reads it.
    @Mixin
    private final ScriptOptions scriptOptions = new ScriptOptions();

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Replay()).registerConverter(Duration.class, Replay::timeout);
    }

    private static Duration timeout(String text) {
        if (!text.matches("[1-9]\\d{0,8}(ms|s|m|h|d)")) {
            throw new TypeConversionException("'" + text + "' is no timeout. Give a number and a unit, as 150s or 5m.");
        }
        return DurationStyle.SIMPLE.parse(text);
    }

    @Override
    public Integer call() {
        if (!Double.isFinite(speed) || speed <= 0) {
            throw new ParameterException(command.commandLine(), "--speed must be a number above 0, but is " + speed);
        }
        Trace trace;
        try {
            trace = Trace.read(file);
        } catch (TraceException e) {
            command.commandLine().getErr().println(file + ": " + e.getMessage());
            return ExitCode.USAGE;
        }
        ImpliedTimeouts implied = ImpliedTimeouts.by(trace, timeout);
        print(
                "%,d messages in %,d sessions imply %,d timeouts.",
                trace.messages().size(), trace.sessions(), implied.timeouts().size());
        if (list) {
            implied.timeouts().forEach(each -> print("%s", describe(each)));
            return ExitCode.OK;
        }
        return replay(trace, implied) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private boolean replay(Trace trace, ImpliedTimeouts implied) {
        double seconds = trace.end().plus(timeout).minus(trace.begin()).toMillis() / 1e3 / speed;
        if (seconds > LONGEST_REPLAY.toSeconds()) {
            throw new ParameterException(
                    command.commandLine(),
                    "This replay would take more than a day. Raise --speed, and check that the trace is in seconds.");
        }
        print("Replaying them takes %,.0f s.", seconds);
        TracePlayer player = new TracePlayer(trace, timeout, speed);
        List<Arrival> arrivals = player.play(implied.timeouts().size());
        ReplayVerdict verdict = ReplayVerdict.of(implied.timeouts(), arrivals);
        printVerdict(arrivals, verdict);
        print("The slowest call was answered %.1f ms after its message's time.", player.lagMillis());
        implied.closestCall()
                .map(distance -> distance.toMillis() / speed)
                .filter(millis -> !verdict.isExact() && millis < player.lagMillis())
                .ifPresent(millis -> print(
                        "A message lies only %.1f ms from a deadline at this speed, so the replay itself may be at fault."
                                + " Lower --speed or change --timeout.",
                        millis));
        return verdict.isExact();
    }

    private void printVerdict(List<Arrival> arrivals, ReplayVerdict verdict) {
        long first = arrivals.stream().filter(each -> each.instance() == 1).count();
        print("delivered %,d: %,d by one instance, %,d by the other", arrivals.size(), first, arrivals.size() - first);
        printFault("missing", verdict.missing());
        printFault("extra", verdict.extra());
        printFault("repeated", verdict.repeated());
        printFault("early", verdict.early());
        Percentiles lateness = verdict.lateness();
        if (!Double.isNaN(lateness.at(50))) {
            print(
                    "lateness  p50 %.1f ms, p99 %.1f ms, max %.1f ms",
                    lateness.at(50), lateness.at(99), lateness.at(100));
        }
    }

    private void printFault(String fault, List<Timeout> timeouts) {
        print("%-9s %,d", fault, timeouts.size());
        timeouts.stream().limit(EXAMPLES).forEach(each -> print("  %s", describe(each)));
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the classpath.
    private void print(String template, Object... values) {
        command.commandLine().getOut().println(String.format(Locale.ROOT, template, values));
    }

    private static String describe(Timeout timeout) {
        BigDecimal second = BigDecimal.valueOf(timeout.at().toMillis(), 3).stripTrailingZeros();
        return timeout.session() + " at second " + second.toPlainString();
    }
}
