package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Metric;
import org.jspecify.annotations.Nullable;

/** A figure that must be reached, and perhaps a better one that is aimed at. */
record Goal(Metric metric, @Nullable Double must, @Nullable Double aim) {

    boolean isMissedBy(double figure) {
        return must != null && !reaches(figure, must);
    }

    String verdict(double figure) {
        if (isMissedBy(figure)) {
            return "**must missed**";
        }
        if (aim != null && reaches(figure, aim)) {
            return "aim met";
        }
        return must == null ? "" : "must met";
    }

    /** Memory is judged to the three digits that are printed: two runs of one program differ beyond those. */
    private boolean reaches(double figure, double bound) {
        boolean printsTheSame = Numbers.format(figure).equals(Numbers.format(bound));
        return !metric.isBetter(bound, figure) || (metric == Metric.BYTES_PER_TIMER && printsTheSame);
    }
}
