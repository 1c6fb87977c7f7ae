package io.github.sessiontimer.benchmarks.replay;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The timeouts that a trace implies, worked out without the starter: an agent's message starts the session's timer
 * unless it is running, and a customer's stops it.
 *
 * @param closestCall the least time between a message and the deadline of its session's timer; if a replay lags by more
 *     than that, it no longer tells the same story
 */
record ImpliedTimeouts(List<Timeout> timeouts, Optional<Duration> closestCall) {

    /** A timeout, at a time of the trace. */
    record Timeout(String session, Duration at) {}

    static ImpliedTimeouts by(Trace trace, Duration timeout) {
        List<Timeout> timeouts = new ArrayList<>();
        List<Duration> distances = new ArrayList<>();
        Map<String, Duration> deadlines = new HashMap<>();
        for (TraceMessage message : trace.messages()) {
            Duration deadline = deadlines.get(message.session());
            if (deadline != null) {
                distances.add(deadline.minus(message.at()).abs());
                if (deadline.compareTo(message.at()) <= 0) {
                    timeouts.add(new Timeout(message.session(), deadline));
                    deadlines.remove(message.session());
                }
            }
            if (message.fromAgent()) {
                deadlines.putIfAbsent(message.session(), message.at().plus(timeout));
            } else {
                deadlines.remove(message.session());
            }
        }
        deadlines.forEach((session, deadline) -> timeouts.add(new Timeout(session, deadline)));
        timeouts.sort(Comparator.comparing(Timeout::at).thenComparing(Timeout::session));
        return new ImpliedTimeouts(timeouts, distances.stream().min(Comparator.naturalOrder()));
    }
}
