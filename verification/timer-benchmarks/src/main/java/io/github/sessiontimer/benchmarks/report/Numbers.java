package io.github.sessiontimer.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Figures to three digits, which is more than a run can repeat. */
final class Numbers {

    private Numbers() {}

    static String format(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }

    /** A small ratio reads better as 1/50 than as 0.02. */
    static String ratio(double value) {
        return value > 0 && value < 0.1 ? "1/" + format(1 / value) : format(value);
    }
}
