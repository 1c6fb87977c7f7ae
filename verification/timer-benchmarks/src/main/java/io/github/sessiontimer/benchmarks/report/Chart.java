package io.github.sessiontimer.benchmarks.report;

import java.util.List;
import java.util.Locale;

/** Medians as dots, with their spread, on a logarithmic axis: the systems lie orders of magnitude apart. */
record Chart(String title, List<Dot> dots) {

    /** Its figures must be positive. */
    record Dot(String label, Spread spread, String note, boolean highlighted) {}

    private static final int WIDTH = 720;
    private static final int LEFT = 140;
    private static final int RIGHT = 620;
    private static final int TOP = 44;
    private static final int ROW_HEIGHT = 26;

    String svg() {
        int bottom = TOP + dots.size() * ROW_HEIGHT;
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" role="img" \
                font-family="sans-serif" font-size="13" fill="#24292f">
                <title>%s</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="16" y="26" font-size="15" font-weight="bold">%3$s</text>
                """, WIDTH, bottom + 32, title));
        for (int decade = firstDecade(); decade <= lastDecade(); decade++) {
            double value = Math.pow(10, decade);
            svg.append(format("""
                    <path d="M%.1f %dV%d" stroke="#d8dee4"/>
                    <text x="%1$.1f" y="%d" text-anchor="middle" font-size="11" fill="#57606a">%s</text>
                    """, x(value), TOP, bottom, bottom + 18, Numbers.format(value)));
        }
        for (int i = 0; i < dots.size(); i++) {
            svg.append(draw(dots.get(i), TOP + i * ROW_HEIGHT + ROW_HEIGHT / 2));
        }
        return svg.append("</svg>\n").toString();
    }

    private String draw(Dot dot, int y) {
        Spread spread = dot.spread();
        String colour = dot.highlighted() ? "#0969da" : "#6e7781";
        return format("<text x=\"16\" y=\"%d\">%s</text>\n", y + 4, dot.label())
                + format(
                        "<path d=\"M%.1f %dH%.1f\" stroke=\"%s\" stroke-width=\"2\"/>\n",
                        x(spread.min()), y, x(spread.max()), colour)
                + format("<circle cx=\"%.1f\" cy=\"%d\" r=\"5\" fill=\"%s\"/>\n", x(spread.median()), y, colour)
                + format(
                        "<text x=\"%.1f\" y=\"%d\">%s%s</text>\n",
                        x(spread.max()) + 10, y + 4, Numbers.format(spread.median()), dot.note());
    }

    double x(double value) {
        return LEFT + (RIGHT - LEFT) * (Math.log10(value) - firstDecade()) / (lastDecade() - firstDecade());
    }

    private int firstDecade() {
        double least =
                dots.stream().mapToDouble(dot -> dot.spread().min()).min().orElseThrow();
        return (int) Math.floor(Math.log10(least));
    }

    private int lastDecade() {
        double most = dots.stream().mapToDouble(dot -> dot.spread().max()).max().orElseThrow();
        return Math.max(firstDecade() + 1, (int) Math.ceil(Math.log10(most)));
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the classpath.
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
