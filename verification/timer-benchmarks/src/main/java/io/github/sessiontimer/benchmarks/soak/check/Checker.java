package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.Suspension;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges each timer of each session by itself. What some calls did was not seen: a call in doubt, a step of a change that
 * has no answer, or a reschedule, which does not say which stage it moved. So the timer is judged under everything that
 * they can have done, and the reading with the lightest violations counts.
 */
public final class Checker {

    private final CheckSettings settings;
    private final FaultEffects faults;
    /** A group's own backlog may wait for any time. */
    private final FaultEffects faultsOfABacklog;

    private final List<Suspension> suspensions;
    private final CheckResult result = new CheckResult();

    /** A timer's calls with an answer assumed for each one whose effect was not seen, and what follows from that. */
    private record Reading(List<TimerCall> calls, Findings findings) {}

    private Checker(SoakHistory history, CheckSettings settings) {
        this.settings = settings;
        this.faults = new FaultEffects(history.faults(), settings);
        this.faultsOfABacklog = new FaultEffects(history.faults(), settings.withoutBound());
        this.suspensions = history.suspensions();
        result.tally(history);
    }

    /** The history must go on until nothing is left to deliver: a timer that is still waiting counts as lost. */
    public static CheckResult check(SoakHistory history, CheckSettings settings) {
        Checker checker = new Checker(history, settings);
        history.sessions().forEach(checker::check);
        return checker.result;
    }

    private void check(Session session) {
        result.tally(session);
        List<List<Reading>> bestByTimer = timersOf(session).stream()
                .map(timer -> bestReadings(session, timer))
                .toList();
        bestByTimer.forEach(best -> result.add(best.get(0).findings(), session));

        Findings ofSession = new Findings();
        session.calls().forEach(call -> ofSession.addIf(call.answer() == Answer.ERROR, Finding.WRONG_ANSWER));
        if (session.isNoisy()) {
            for (HandlerRun run : session.runs()) {
                ofSession.addIf(suspensions.stream().anyMatch(it -> it.shouldHaveHeld(run)), Finding.WHILE_PAUSED);
            }
        }
        if (bestByTimer.size() == 2) {
            ofSession.addIf(!agreeOnChanges(bestByTimer.get(0), bestByTimer.get(1)), Finding.HALF_CHANGE);
        }
        result.add(ofSession, session);
    }

    private static List<String> timersOf(Session session) {
        return Stream.concat(
                        session.calls().stream().map(TimerCall::timer),
                        session.runs().stream().map(HandlerRun::timer))
                .distinct()
                .toList();
    }

    private List<Reading> bestReadings(Session session, String timer) {
        List<TimerCall> calls = session.calls().stream()
                .filter(call -> call.timer().equals(timer))
                .toList();
        List<HandlerRun> runs =
                session.runs().stream().filter(run -> run.timer().equals(timer)).toList();
        TimerCheck.Context context = new TimerCheck.Context(
                session.isNoisy() ? faultsOfABacklog : faults,
                Sla.is(timer)
                        ? StageSpan.OF_AN_SLA
                        : StageSpan.declared(settings.secondStages().get(timer)));
        List<Reading> readings = withEveryAnswer(calls).stream()
                .map(assumed -> new Reading(assumed, TimerCheck.check(assumed, runs, context)))
                .toList();
        long fewest = readings.stream()
                .mapToLong(it -> it.findings().graveViolations())
                .min()
                .orElseThrow();
        return readings.stream()
                .filter(it -> it.findings().graveViolations() == fewest)
                .sorted(Comparator.comparingLong((Reading it) -> it.findings().weight()))
                .toList();
    }

    private static List<List<TimerCall>> withEveryAnswer(List<TimerCall> calls) {
        List<List<TimerCall>> readings = List.of(calls);
        for (int i = 0; i < calls.size(); i++) {
            TimerCall call = calls.get(i);
            List<Answer> possible = possibleAnswers(call);
            if (!possible.equals(List.of(call.answer()))) {
                List<List<TimerCall>> more = new ArrayList<>();
                for (List<TimerCall> reading : readings) {
                    for (Answer answer : possible) {
                        List<TimerCall> assumed = new ArrayList<>(reading);
                        assumed.set(i, call.answered(call.answeredAt(), answer));
                        more.add(assumed);
                    }
                }
                readings = more;
            }
        }
        return readings;
    }

    private static List<Answer> possibleAnswers(TimerCall call) {
        List<Answer> applied = call.operation().answers();
        return switch (call.answer()) {
            case IN_DOUBT, ERROR ->
                Stream.concat(applied.stream(), Stream.of(Answer.REFUSED)).toList();
            case APPLIED -> applied;
            case ACCEPTED ->
                applied.stream().filter(answer -> answer != Answer.UNCHANGED).toList();
            default -> List.of(call.answer());
        };
    }

    /** Whether the two timers can be read so that every change reached both or neither. */
    private static boolean agreeOnChanges(List<Reading> ofOne, List<Reading> ofOther) {
        Set<Long> changes = new HashSet<>(
                ofOne.get(0).calls().stream().map(TimerCall::madeAt).toList());
        changes.retainAll(ofOther.get(0).calls().stream().map(TimerCall::madeAt).toList());
        return !Collections.disjoint(refusedChanges(ofOne, changes), refusedChanges(ofOther, changes));
    }

    /** For each reading, the changes that had no effect in it. A change is known by the time at which it was made. */
    private static Set<List<Long>> refusedChanges(List<Reading> readings, Set<Long> changes) {
        return readings.stream()
                .map(reading -> reading.calls().stream()
                        .filter(call -> call.answer() == Answer.REFUSED && changes.contains(call.madeAt()))
                        .map(TimerCall::madeAt)
                        .toList())
                .collect(Collectors.toSet());
    }
}
