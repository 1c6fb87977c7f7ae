package io.github.sessiontimer.simulation.check;

import java.util.List;

/** A calendar that is open at all times but these, which are in order and do not touch. */
public record OpenHours(List<Closure> closures) {

    static final OpenHours ALWAYS = new OpenHours(List.of());

    public record Closure(long from, long until) {}

    /** Returns the time at which this much open time has passed, or was still to come, and at which it is open. */
    long plus(long from, long span) {
        long end = from + span;
        if (span < 0) {
            for (int i = closures.size() - 1; i >= 0 && closures.get(i).until() > end; i--) {
                end -= Math.max(
                        0,
                        Math.min(from, closures.get(i).until())
                                - closures.get(i).from());
            }
            return end;
        }
        for (int i = 0; i < closures.size() && closures.get(i).from() <= end; i++) {
            Closure closure = closures.get(i);
            end += Math.max(0, closure.until() - Math.max(from, closure.from()));
        }
        return end;
    }

    /** Returns 0 if {@code to} is no later. */
    long between(long from, long to) {
        long open = Math.max(0, to - from);
        for (int i = 0; i < closures.size() && closures.get(i).from() < to; i++) {
            Closure closure = closures.get(i);
            open -= Math.max(0, Math.min(to, closure.until()) - Math.max(from, closure.from()));
        }
        return open;
    }
}
