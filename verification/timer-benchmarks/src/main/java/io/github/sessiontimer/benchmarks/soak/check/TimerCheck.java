package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each handler run of one timer to the countdown that caused it, and has each countdown checked. */
final class TimerCheck {

    /** What the checks of one timer share. */
    record Context(FaultEffects faults, StageSpan declared) {}

    /** By attempt before time, as an instance that thaws may begin the first after another has begun the second. */
    private static final Comparator<HandlerRun> IN_ORDER = Comparator.comparingInt(HandlerRun::stage)
            .thenComparingInt(HandlerRun::attempt)
            .thenComparingLong(HandlerRun::beganAt);

    private TimerCheck() {}

    /** Each call must have one of its operation's answers, or have been refused. */
    static Findings check(List<TimerCall> calls, List<HandlerRun> runs, Context context) {
        Findings findings = new Findings();
        List<Countdown> countdowns = TimerModel.countdownsOf(calls, context.declared(), findings);
        List<HandlerRun> inOrder = new ArrayList<>(runs);
        inOrder.sort(IN_ORDER);
        for (HandlerRun run : inOrder) {
            Countdown cause = causeOf(run, countdowns);
            if (cause != null) {
                cause.runs.add(run);
            } else {
                findings.add(withoutCause(run, calls, countdowns));
            }
        }
        checkEventIdsDiffer(countdowns, findings);
        for (Countdown countdown : countdowns) {
            if (Sla.is(countdown.start.timer())) {
                new SlaCheck(countdown, context.faults(), findings).run();
            } else {
                new ProgressCheck(countdown, context, findings).run();
            }
            new HandlerCheck(countdown, calls, context, findings).run();
            MoveCheck.run(countdown, context.faults(), findings);
        }
        return findings;
    }

    private static @Nullable Countdown causeOf(HandlerRun run, List<Countdown> countdowns) {
        for (int i = countdowns.size() - 1; i >= 0; i--) {
            if (countdowns.get(i).caused(run)) {
                return countdowns.get(i);
            }
        }
        return null;
    }

    private static Finding withoutCause(HandlerRun run, List<TimerCall> calls, List<Countdown> countdowns) {
        if (calls.stream().anyMatch(call -> call.operation().movesADeadline() && asksForTheDeadlineOf(call, run))) {
            return Finding.REVIVED;
        }
        boolean tooSoonAfterAFirstStage = countdowns.stream()
                .anyMatch(
                        countdown -> countdown.stages.first() < run.stage() && countdown.stages.contains(run.stage()));
        boolean tooSoonAfterAnyStart = !calls.isEmpty()
                && run.beganAt() < calls.get(0).madeAt() + calls.get(0).timeout();
        return tooSoonAfterAFirstStage || tooSoonAfterAnyStart ? Finding.EARLY : Finding.NEVER_STARTED;
    }

    private static boolean asksForTheDeadlineOf(TimerCall call, HandlerRun run) {
        return new DeadlineRange(call.madeAt(), call.answeredAt()).contains(run.dueAt() - call.timeout());
    }

    private static void checkEventIdsDiffer(List<Countdown> countdowns, Findings findings) {
        Set<String> seen = new HashSet<>();
        for (Countdown countdown : countdowns) {
            int stage = 0;
            for (HandlerRun run : countdown.runs) {
                findings.addIf(run.stage() != stage && !seen.add(run.eventId()), Finding.WRONG_EVENT);
                stage = run.stage();
            }
        }
    }
}
