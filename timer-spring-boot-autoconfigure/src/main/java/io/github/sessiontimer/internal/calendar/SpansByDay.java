package io.github.sessiontimer.internal.calendar;

import java.time.DayOfWeek;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spans that open on each day of the week, or on each date. A day with an empty list was said to be closed. */
final class SpansByDay<D extends TemporalAccessor> {

    private static final int MAX_TYPED_SPANS_A_DAY = 48;

    private final Map<D, List<OpenSpan>> spans = new LinkedHashMap<>();

    /** How many days the latest rule for each day has named. */
    private final Map<D, Integer> daysOfRule = new HashMap<>();

    Map<D, List<OpenSpan>> all() {
        return spans;
    }

    void add(D day, OpenSpan span) {
        spans.merge(day, List.of(span), SpansByDay::join);
    }

    /**
     * Adds spans, or closes the days if there are none. Elsewhere a later rule replaces an earlier one, so a span that
     * would add nothing here was meant to shorten its day, and is refused.
     *
     * @param writer writes all days as text, for the advice
     */
    void addTyped(Set<D> days, List<OpenSpan> added, @Nullable Function<Map<D, List<OpenSpan>>, String> writer) {
        Map<D, List<OpenSpan>> merged = new LinkedHashMap<>();
        for (D day : days) {
            List<OpenSpan> earlier = spans.get(day);
            if (earlier != null && earlier.isEmpty() && !added.isEmpty()) {
                throw CalendarTextException.has(nameOf(day), "is both closed and open", "Name it only once.");
            }
            // "mon-fri 8-18; fri 8-20" means the same whether its rules add up or the later one wins.
            boolean lengthens = earlier != null
                    && days.size() < daysOfRule.getOrDefault(day, 0)
                    && minutesOutside(earlier, added).isEmpty();
            List<OpenSpan> all = earlier == null || added.isEmpty() || earlier.equals(added) || lengthens
                    ? added
                    : join(earlier, added);
            if (all.size() > MAX_TYPED_SPANS_A_DAY) {
                throw CalendarTextException.has(
                        nameOf(day), "has more than " + MAX_TYPED_SPANS_A_DAY + " spans", "Join some.");
            }
            OpenSpan idle = addingNothing(all);
            if (idle != null) {
                throw CalendarTextException.has(
                        idle.toString(),
                        "adds nothing to " + nameOf(day) + ", as spans of one day add up and do not replace each other",
                        earlier == null || writer == null
                                ? "Give that day only the hours that it has."
                                : bothWays(days, added, writer));
            }
            merged.put(day, all);
        }
        spans.putAll(merged);
        days.forEach(day -> daysOfRule.put(day, days.size()));
    }

    private String bothWays(Set<D> days, List<OpenSpan> added, Function<Map<D, List<OpenSpan>>, String> writer) {
        Map<D, List<OpenSpan>> laterWins = new HashMap<>(spans);
        Map<D, List<OpenSpan>> earlierWins = new HashMap<>(spans);
        for (D day : days) {
            laterWins.put(day, added);
            earlierWins.putIfAbsent(day, added);
        }
        return "Write either \"%s\" or \"%s\".".formatted(writer.apply(laterWins), writer.apply(earlierWins));
    }

    private static @Nullable OpenSpan addingNothing(List<OpenSpan> all) {
        for (int i = all.size() - 1; i >= 0; i--) {
            List<OpenSpan> others = new ArrayList<>(all);
            OpenSpan span = others.remove(i);
            if (minutesOutside(List.of(span), others).isEmpty()) {
                return span;
            }
        }
        return null;
    }

    private static BitSet minutesOutside(List<OpenSpan> some, List<OpenSpan> others) {
        BitSet minutes = new BitSet();
        some.forEach(span -> minutes.set(span.from() / 60, span.to() / 60));
        others.forEach(span -> minutes.clear(span.from() / 60, span.to() / 60));
        return minutes;
    }

    private static List<OpenSpan> join(List<OpenSpan> some, List<OpenSpan> more) {
        return Stream.concat(some.stream(), more.stream())
                .sorted(Comparator.comparingInt(OpenSpan::from))
                .toList();
    }

    private static String nameOf(TemporalAccessor day) {
        return day instanceof DayOfWeek weekday ? CalendarRules.nameOf(weekday) : DatesText.describe(day);
    }
}
