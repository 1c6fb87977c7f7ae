package io.github.sessiontimer.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;

/**
 * How a run is made.
 *
 * @param module the directory of timer-benchmarks
 * @param output where logs and flight recordings go
 * @param jvmFlags added to the command line of every measured JVM
 */
public record Settings(
        Sizes sizes, Path module, Path output, List<String> jvmFlags, boolean flightRecorder, boolean commandStats) {}
