package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each handler run of one timer to the countdown that caused it, and has each countdown checked. */
final class TimerCheck {

    /**
     * What the checks of one timer share.
     *
     * @param secondStageAfter null for a timer without stages
     */
    record Context(
            FaultEffects faults,
            ReleaseFaults release,
            @Nullable Duration secondStageAfter) {

        int lastStage() {
            return secondStageAfter == null ? 1 : 2;
        }

        long stageGap() {
            return secondStageAfter == null ? 0 : CheckSettings.micros(secondStageAfter);
        }
    }

    /** By attempt before time, as an instance that thaws may begin the first after another has begun the second. */
    private static final Comparator<HandlerRun> IN_ORDER = Comparator.comparingInt(HandlerRun::stage)
            .thenComparingInt(HandlerRun::attempt)
            .thenComparingLong(HandlerRun::beganAt);

    private TimerCheck() {}

    /** None of the calls may be in doubt. */
    static Findings check(List<TimerCall> calls, List<HandlerRun> runs, Context context) {
        Findings findings = new Findings();
        List<Countdown> countdowns = TimerModel.countdownsOf(calls, findings);
        List<HandlerRun> inOrder = new ArrayList<>(runs);
        inOrder.sort(IN_ORDER);
        for (HandlerRun run : inOrder) {
            Countdown cause = causeOf(run, countdowns, context);
            if (cause != null) {
                cause.runs.add(run);
            } else {
                findings.add(isEarly(run, calls) ? Finding.EARLY : Finding.NEVER_STARTED);
            }
        }
        checkEventIdsDiffer(countdowns, findings);
        for (Countdown countdown : countdowns) {
            new ProgressCheck(countdown, context, findings).run();
            new HandlerCheck(countdown, calls, context, findings).run();
        }
        return findings;
    }

    /** A first stage is known by its deadline and its number. A second follows the last first stage handled before it. */
    private static @Nullable Countdown causeOf(HandlerRun run, List<Countdown> countdowns, Context context) {
        for (int i = countdowns.size() - 1; i >= 0; i--) {
            Countdown countdown = countdowns.get(i);
            if (run.stage() == 1
                    ? countdown.timed(run)
                    : countdown.hadHandlerReturnBy(run.dueAt() - context.stageGap(), 1)) {
                return countdown;
            }
        }
        return null;
    }

    /** For a run without a cause: a second stage came too soon after the first, or a first too soon after any start. */
    private static boolean isEarly(HandlerRun run, List<TimerCall> calls) {
        return run.stage() == 2
                || (!calls.isEmpty()
                        && run.beganAt() < calls.get(0).madeAt() + calls.get(0).timeout());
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
