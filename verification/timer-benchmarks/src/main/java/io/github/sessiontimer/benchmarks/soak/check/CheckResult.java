package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The totals of one history, and what was found in it. */
public final class CheckResult {

    private static final int EXAMPLES_EACH = 20;

    private final Map<Finding, Long> findings = new EnumMap<>(Finding.class);
    private final Map<Tally, Long> tallies = new EnumMap<>(Tally.class);
    private final List<String> examples = new ArrayList<>();

    CheckResult() {}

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

    public long count(Tally tally) {
        return tallies.getOrDefault(tally, 0L);
    }

    /** The first few sessions with each kind of violation. */
    public List<String> examples() {
        return List.copyOf(examples);
    }

    void tally(SoakHistory history) {
        tallies.put(Tally.SUSPENSIONS, (long) history.suspensions().size());
        tallies.put(Tally.SERVED, history.servedCalls());
    }

    void tally(Session session) {
        for (HandlerRun run : session.runs()) {
            count(Tally.DELIVERIES, true);
            count(Tally.SECOND_STAGES, run.stage() == 2 && !Sla.is(run.timer()));
            count(Tally.OCCURRENCES, Sla.is(run.timer()));
            count(Tally.WEBHOOKS, run.instance().startsWith(HandlerRun.SERVER));
            count(Tally.DEAD_LETTERS, run.exit() == HandlerRun.Exit.GAVE_UP);
        }
        long previousMadeAt = -1;
        for (TimerCall call : session.calls()) {
            if (call.madeAt() == previousMadeAt) {
                count(Tally.CHANGES, true);
            } else {
                count(Tally.CALLS, true);
                count(Tally.REFUSED, call.answer() == Answer.REFUSED);
                count(Tally.IN_DOUBT, call.inDoubt());
            }
            previousMadeAt = call.madeAt();
            count(Tally.TIMERS, call.started());
            count(Tally.STOPPED, call.answer() == Answer.STOPPED);
            count(Tally.STALE, call.answer() == Answer.STALE);
            count(Tally.OWN_STAGES, call.started() && OwnStages.OF_A_START.contains(call.ownStages()));
            count(Tally.STOPPED_BY_HANDLER, call.started() && call.ownStages() == OwnStages.STOPPED_BY_HANDLER);
            count(
                    Tally.BACKDATED,
                    call.started() && (call.ownStages() == OwnStages.USED || call.ownStages() == OwnStages.BACKDATED));
            count(Tally.IN_OPEN_TIME, call.started() && call.timer().equals(Sla.IN_OPEN_TIME));
            count(Tally.NOISY, call.started() && session.isNoisy());
            count(Tally.MOVED, call.answer() == Answer.ACCEPTED);
            count(Tally.NOT_MOVED, call.operation().movesADeadline() && call.answer() == Answer.UNCHANGED);
            count(Tally.UNANSWERED_STEPS, call.answer() == Answer.APPLIED);
            count(Tally.PAUSED, call.answer() == Answer.PAUSED);
        }
    }

    void add(Findings found, Session session) {
        found.all().forEach(finding -> add(finding, session));
    }

    /** Counts one finding. The text of {@code subject} is its example. */
    public void add(Finding finding, Object subject) {
        if (findings.merge(finding, 1L, Long::sum) <= EXAMPLES_EACH && finding.isViolation()) {
            examples.add(finding + " " + subject);
        }
    }

    private void count(Tally tally, boolean applies) {
        if (applies) {
            tallies.merge(tally, 1L, Long::sum);
        }
    }
}
