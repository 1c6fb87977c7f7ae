package io.github.sessiontimer.benchmarks.soak;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.util.FileSystemUtils;

/** The runs of one command. Each has a subdirectory, and these are numbered from 1. */
final class RunSeries {

    /** Of the faults on one topology, one in this many is a stall. */
    private static final int FAULTS_PER_STALL = 12;

    /** A run with a planted bug waits for most of its time. */
    private static final int BUGS_AT_ONCE = 3;

    private final Path directory;
    private final String command;
    private final Duration tolerance;
    private final List<SoakRun> runs = new ArrayList<>();

    RunSeries(Path directory, String command, Duration tolerance) {
        this.directory = directory;
        this.command = command;
        this.tolerance = tolerance;
    }

    List<SoakRun> runs() {
        return List.copyOf(runs);
    }

    void deleteEarlierRuns() throws IOException {
        FileSystemUtils.deleteRecursively(directory);
    }

    void checkEarlierRuns() throws IOException {
        for (int number = 1; RunRecord.existsIn(directoryOf(number)); number++) {
            runs.add(check(number));
        }
    }

    SoakRun run(SoakSetup setup, RunSize size) throws IOException, InterruptedException {
        SoakRun run = run(runs.size() + 1, setup, size);
        runs.add(run);
        return run;
    }

    /** Runs the phases on one topology. The last one makes up the timers and faults that are still wanted. */
    void runPhases(List<SoakSetup> setups, RunSize size) throws IOException, InterruptedException {
        long timersLeft = size.timers();
        int faultsLeft = size.faults();
        for (SoakSetup setup : setups.subList(0, setups.size() - 1)) {
            int faults = setup.phase() == Phase.STALLS ? Math.max(2, size.faults() / FAULTS_PER_STALL) : 0;
            SoakRun run = run(setup, size.with(0, faults));
            timersLeft -= run.timers();
            faultsLeft -= run.faults();
        }
        run(setups.get(setups.size() - 1), size.with(timersLeft, faultsLeft));
    }

    void plant(List<PlantedBug> bugs, RunSize size) throws InterruptedException, ExecutionException {
        List<Callable<SoakRun>> tasks = new ArrayList<>();
        for (PlantedBug bug : bugs) {
            int number = tasks.size() + 1;
            tasks.add(() -> plant(number, bug, size));
        }
        ExecutorService threads = Executors.newFixedThreadPool(BUGS_AT_ONCE);
        try {
            for (Future<SoakRun> run : threads.invokeAll(tasks)) {
                runs.add(run.get());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Some bugs show only in a rare race, so one that a brief run does not bring out gets a run twice as long. */
    private SoakRun plant(int number, PlantedBug bug, RunSize size) throws IOException, InterruptedException {
        SoakSetup setup = SoakSetup.with(bug);
        // A second instance is there to take over, and starting it takes much of such a run's time.
        RunSize brief = setup.faults().isEmpty() ? size.ofOneInstance() : size;
        SoakRun run = run(number, setup, brief);
        return run.caughtItsBug() ? run : run(number, setup, brief.with(2 * size.timers(), 2 * size.faults()));
    }

    private SoakRun run(int number, SoakSetup setup, RunSize size) throws IOException, InterruptedException {
        System.err.println("==> " + setup.label() + ". The history and the logs go to " + directoryOf(number));
        SoakRunner.run(command, setup, size, directoryOf(number));
        return check(number);
    }

    private SoakRun check(int number) throws IOException {
        SoakRun run = SoakRun.check(directoryOf(number), tolerance);
        System.err.printf(
                "%s: %,d timers and %d faults in %d s. Found: %s%n",
                run.setup().label(),
                run.timers(),
                run.faults(),
                (run.record().endedAt() - run.record().beganAt()) / 1000,
                run.brokeOff() ? "nothing, as the run broke off" : run.result().findings());
        if (!run.result().passed() && run.setup().bug() == null) {
            System.err.println("Examples are in " + directoryOf(number).resolve(SoakRun.VIOLATIONS_FILE));
        }
        return run;
    }

    private Path directoryOf(int number) {
        return directory.resolve(Integer.toString(number));
    }
}
