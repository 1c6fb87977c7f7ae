package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import java.util.TreeMap;

/** Prints each outcome as it comes, with the seconds since the run began. */
public final class ProgressPrinter {

    private final long began = System.nanoTime();

    public void print(RoundResult outcome) {
        String head = "%4d s  round %d  %-13s %-17s "
                .formatted(
                        (System.nanoTime() - began) / 1_000_000_000,
                        outcome.round(),
                        outcome.contender(),
                        outcome.scenario());
        if (outcome.failure() != null) {
            System.out.println(head + "FAILED: " + outcome.failure());
        }
        for (Reading reading : outcome.readings()) {
            String figures = new TreeMap<>(reading.figures())
                    .entrySet().stream()
                            .map(figure -> figure.getKey() + " " + Numbers.format(figure.getValue()))
                            .collect(joining(", "));
            String variant = reading.variant().isEmpty() ? "" : reading.variant() + ": ";
            System.out.println(head + variant + figures + (reading.steady() ? "" : " (still warming up)"));
        }
    }
}
