package io.github.sessiontimer.benchmarks.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * How a run is made.
 *
 * @param delay what the network adds in each direction
 * @param timers how many timers {@code timers-and-shards} declares
 * @param shards over how many shards it spreads them
 * @param module the directory of timer-benchmarks
 * @param output where logs and flight recordings go
 * @param jvmFlags added to the command line of every measured JVM
 */
public record RunSettings(
        Sizes sizes,
        Duration delay,
        int timers,
        int shards,
        Path module,
        Path output,
        List<String> jvmFlags,
        boolean flightRecorder,
        boolean commandStats) {}
