package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Call;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The totals of one history, and what was found in it. */
public final class Verdict {

    private static final int EXAMPLES_EACH = 3;

    private final Map<Finding, Long> findings = new EnumMap<>(Finding.class);
    private final Map<Fault.Kind, Long> repeats = new EnumMap<>(Fault.Kind.class);
    private final List<String> examples = new ArrayList<>();
    private long timers;
    private long stopped;
    private long calls;
    private long refused;
    private long inDoubt;
    private long deliveries;

    Verdict() {}

    public boolean passed() {
        return findings.keySet().stream().noneMatch(Finding::isViolation);
    }

    /** Holds only what was found at least once. */
    public Map<Finding, Long> findings() {
        return Collections.unmodifiableMap(findings);
    }

    public long count(Finding finding) {
        return findings.getOrDefault(finding, 0L);
    }

    public long repeatsAfter(Fault.Kind kind) {
        return repeats.getOrDefault(kind, 0L);
    }

    /** The first few sessions with each kind of violation. */
    public List<String> examples() {
        return List.copyOf(examples);
    }

    /** The starts that answered {@code STARTED} or {@code RESTARTED}. */
    public long timers() {
        return timers;
    }

    public long stopped() {
        return stopped;
    }

    public long calls() {
        return calls;
    }

    public long refused() {
        return refused;
    }

    public long inDoubt() {
        return inDoubt;
    }

    public long deliveries() {
        return deliveries;
    }

    void tally(Session session) {
        deliveries += session.deliveries().size();
        for (Call call : session.calls()) {
            calls++;
            timers += call.started() ? 1 : 0;
            stopped += call.answer() == Call.Answer.STOPPED ? 1 : 0;
            refused += call.answer() == Call.Answer.REFUSED ? 1 : 0;
            inDoubt += call.inDoubt() ? 1 : 0;
        }
    }

    void add(Finding finding, Session session) {
        if (findings.merge(finding, 1L, Long::sum) <= EXAMPLES_EACH && finding.isViolation()) {
            examples.add(finding + " " + session);
        }
    }

    void addRepeat(Fault cause, Session session) {
        add(Finding.REPEAT_AFTER_FAULT, session);
        repeats.merge(cause.kind(), 1L, Long::sum);
    }
}
