package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;

/** Checks that each {@code reschedule} and {@code fireNow} that met one countdown can have done what the reading says. */
final class MoveCheck {

    private MoveCheck() {}

    static void run(Countdown countdown, FaultEffects faults, Findings findings) {
        long firstDeadline = countdown.deadlines().get(0).earliest();
        for (TimerCall call : countdown.idleMoves) {
            findings.addIf(call.answeredAt() < firstDeadline, Finding.WRONG_ANSWER);
        }
        TimerCall end = countdown.end;
        int moved = end == null ? 0 : end.answer().movedStage();
        if (end == null || moved == 0) {
            return;
        }
        boolean skippedAStage =
                moved > countdown.stages.first() && !countdown.hadHandlerReturnBy(end.answeredAt(), moved - 1);
        findings.addIf(skippedAStage, Finding.LOST);
        findings.addIf(
                countdown.runs.stream().anyMatch(run -> run.stage() >= moved && endedItsStage(run, faults)),
                Finding.REVIVED);
    }

    private static boolean endedItsStage(HandlerRun run, FaultEffects faults) {
        return run.returned() && !faults.canHaveTakenAway(run);
    }
}
