package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Call;
import io.github.sessiontimer.benchmarks.soak.history.Delivery;
import io.github.sessiontimer.benchmarks.soak.history.History;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Judges each session by itself. A delivery belongs to the start during which its deadline was set: the calls of a
 * session do not overlap and share one timeout, so there is at most one.
 */
public final class Checker {

    private final Excuses excuses;
    private final Verdict verdict = new Verdict();

    private Checker(Excuses excuses) {
        this.excuses = excuses;
    }

    /** The history must go on until nothing is left to deliver: a timer that is still waiting counts as lost. */
    public static Verdict check(History history, Duration lease) {
        Checker checker = new Checker(new Excuses(history.faults(), lease));
        for (Session session : history.sessions()) {
            checker.verdict.tally(session);
            checker.checkAnswers(session);
            checker.checkTimers(session);
        }
        return checker.verdict;
    }

    /** No call may find a timer where there certainly is none. */
    private void checkAnswers(Session session) {
        boolean mayExist = false;
        for (Call call : session.calls()) {
            boolean wrong = switch (call.answer()) {
                case ALREADY_RUNNING, RESTARTED, STOPPED, FIRING -> !mayExist;
                case STARTED, NOT_FOUND, REFUSED, IN_DOUBT -> false;
                case ERROR -> true;
            };
            if (wrong) {
                verdict.add(Finding.WRONG_ANSWER, session);
            }
            boolean stopped = call.operation() == Call.Operation.STOP && !call.failed();
            mayExist = call.mayHaveStarted() || (mayExist && !stopped);
        }
    }

    private void checkTimers(Session session) {
        List<Call> calls = session.calls();
        List<Delivery> strays = new ArrayList<>(session.deliveries());
        Set<String> earlierEventIds = new HashSet<>();
        for (int i = 0; i < calls.size(); i++) {
            Call start = calls.get(i);
            if (start.mayHaveStarted()) {
                List<Delivery> own = strays.stream()
                        .filter(delivery -> start.couldSet(delivery.dueAt()))
                        .toList();
                strays.removeAll(own);
                if (!own.isEmpty() && !earlierEventIds.add(own.get(0).eventId())) {
                    verdict.add(Finding.WRONG_EVENT, session);
                }
                new TimerCheck(session, i, own, excuses, verdict).run();
            }
        }
        for (Delivery stray : strays) {
            boolean early = !calls.isEmpty() && stray.beganAt() < calls.get(0).earliestDeadline();
            verdict.add(early ? Finding.EARLY : Finding.NEVER_STARTED, session);
        }
    }
}
