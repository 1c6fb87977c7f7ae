package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.CheckSettings;
import io.github.sessiontimer.benchmarks.soak.check.Checker;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Tally;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.instance.SoakTimers;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One setup that has been run and checked. */
record SoakRun(RunRecord record, CheckResult result, List<Recovery> recoveries) {

    static final String VIOLATIONS_FILE = "violations.txt";

    /**
     * Checks what {@link SoakRunner} left in this directory, and writes examples of the violations next to it. A run that
     * broke off counts as empty, as every timer that was waiting then would look lost.
     *
     * @param tolerance how long a timeout may wait once no fault holds it back
     */
    static SoakRun check(Path directory, Duration tolerance) throws IOException {
        RunRecord record = RunRecord.readFrom(directory);
        SoakHistory history = record.brokeOffWith() == null
                ? SoakHistory.read(directory)
                : new SoakHistory(List.of(), List.of(), List.of(), 0);
        Timing timing = record.setup().phase().timing;
        CheckResult result = Checker.check(
                history,
                new CheckSettings(timing.lease(), timing.shutdownTimeout(), tolerance, SoakTimers.SECOND_STAGES));
        StoredDataCheck.addTo(result, directory);
        Files.write(directory.resolve(VIOLATIONS_FILE), result.examples());
        return new SoakRun(record, result, Recovery.of(history));
    }

    SoakSetup setup() {
        return record.setup();
    }

    boolean brokeOff() {
        return record.brokeOffWith() != null;
    }

    boolean caughtItsBug() {
        PlantedBug bug = setup().bug();
        return bug != null && result.count(bug.expected) > 0;
    }

    int faults() {
        return recoveries.stream().mapToInt(recovery -> recovery.kinds().size()).sum();
    }

    long timers() {
        return result.count(Tally.TIMERS);
    }
}
