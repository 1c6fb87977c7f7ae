package io.github.sessiontimer.benchmarks.harness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one system did in one round of one scenario.
 *
 * @param run when and where the run began, the same for all of its outcomes
 * @param round from 1
 */
public record RoundResult(
        String run,
        BenchScenario scenario,
        Contender contender,
        int round,
        List<Reading> readings,
        @Nullable String failure) {}
