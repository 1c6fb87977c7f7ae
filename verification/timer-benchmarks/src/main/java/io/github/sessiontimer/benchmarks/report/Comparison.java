package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table: one of Session Timer's figures, and what it is divided by.
 *
 * @param own Session Timer's figure
 * @param base null if the figure stands alone
 * @param bound what the ratio, or the figure that stands alone, must reach; null if it is only shown
 */
record Comparison(
        Figure figure,
        Source own,
        @Nullable Source base,
        @Nullable Double bound) {

    /** Whose readings of a scenario, and what the table calls them. */
    record Source(String title, Contender contender, String variant) {

        static Source of(Contender contender) {
            return new Source(contender.title(), contender, "");
        }

        /** Session Timer in the scenario's other setup. */
        static Source baseline(String title) {
            return new Source(title, Contender.STARTER, BenchScenario.BASELINE);
        }

        Results.Series series(Figure figure, Results results) {
            return results.series(figure.scenario, contender, variant, figure.metric);
        }
    }

    private static final Source OURS = Source.of(Contender.STARTER);

    static Comparison with(Contender peer, Figure figure) {
        return new Comparison(figure, OURS, Source.of(peer), null);
    }

    static Comparison withBaseline(String title, Figure figure) {
        return new Comparison(figure, OURS, Source.baseline(title), null);
    }

    static Comparison alone(Figure figure) {
        return new Comparison(figure, OURS, null, null);
    }

    Comparison mustReach(double limit) {
        return new Comparison(figure, own, base, limit);
    }

    /** The same figure of the scenario's other setup, under this title. */
    Comparison ofBaseline(String title) {
        return new Comparison(figure, Source.baseline(title), base, bound);
    }

    String title() {
        return own.equals(OURS) ? figure.title : own.title();
    }

    boolean needs(Contender contender, BenchScenario scenario) {
        return figure.scenario == scenario
                && (contender == Contender.STARTER || (base != null && contender == base.contender()));
    }

    /** The ratio, or the figure that stands alone. It is empty unless both sides were measured in one run. */
    Optional<Spread> outcome(Results results) {
        Results.Series ours = own.series(figure, results);
        return base == null ? ours.spread() : ours.over(base.series(figure, results));
    }

    /**
     * The median counts, to the three digits that are printed. Beside the release the best round does, as a build that
     * is just as fast has the worse median in every other run. A call without an answer counts in any round.
     */
    boolean isMissedBy(Spread outcome) {
        if (bound == null) {
            return false;
        }
        double judged = outcome.median();
        if (base != null && base.contender() == Contender.RELEASE) {
            judged = figure.metric.higherIsBetter() ? outcome.max() : outcome.min();
        } else if (figure == Figure.ONE_SESSION_FAILURES) {
            judged = outcome.max();
        }
        return figure.metric.isBetter(bound, judged) && !Numbers.format(judged).equals(Numbers.format(bound));
    }
}
