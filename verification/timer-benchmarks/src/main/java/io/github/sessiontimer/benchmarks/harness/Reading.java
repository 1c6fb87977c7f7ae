package io.github.sessiontimer.benchmarks.harness;

import java.util.EnumMap;
import java.util.Map;

/**
 * The figures of one measurement.
 *
 * @param variant which of a scenario's measurements it is; empty if the scenario has one
 * @param steady false if the warm-up before it ended at its time limit
 */
public record Reading(String variant, Map<Metric, Double> figures, boolean steady) {

    public static Reading of(Metric metric, double value) {
        return new Reading("", Map.of(metric, value), true);
    }

    public Reading and(Metric metric, double value) {
        return and(of(metric, value));
    }

    Reading and(Reading other) {
        Map<Metric, Double> both = new EnumMap<>(figures);
        both.putAll(other.figures);
        return new Reading(variant, both, steady && other.steady);
    }

    public Reading named(String name) {
        return new Reading(name, figures, steady);
    }

    Reading steadyIf(boolean settled) {
        return new Reading(variant, figures, steady && settled);
    }

    double get(Metric metric) {
        Double value = figures.get(metric);
        if (value == null) {
            throw new IllegalArgumentException("No " + metric + " among " + figures.keySet());
        }
        return value;
    }
}
