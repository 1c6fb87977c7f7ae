package io.github.sessiontimer.benchmarks.report;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The median of some rounds, with the least and the greatest. */
record Spread(double median, double min, double max) {

    static Optional<Spread> of(Collection<Double> rounds) {
        List<Double> sorted = rounds.stream().sorted().toList();
        int size = sorted.size();
        if (size == 0) {
            return Optional.empty();
        }
        double median = (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
        return Optional.of(new Spread(median, sorted.get(0), sorted.get(size - 1)));
    }

    Spread dividedBy(double divisor) {
        return new Spread(median / divisor, min / divisor, max / divisor);
    }

    String format(DoubleFunction<String> number) {
        String low = number.apply(min);
        String high = number.apply(max);
        return number.apply(median) + (low.equals(high) ? "" : " (" + low + " to " + high + ")");
    }

    @Override
    public String toString() {
        return format(Numbers::format);
    }
}
