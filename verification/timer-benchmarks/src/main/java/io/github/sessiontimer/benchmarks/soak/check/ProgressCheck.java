package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Checks that each stage of one countdown was delivered, at the right deadline and in time. */
final class ProgressCheck {

    /** From this attempt on, a timeout may have lost two leases. Such suspects wait their turn, which has no bound. */
    static final int FIRST_SUSPECT_ATTEMPT = 3;

    private final Countdown countdown;
    private final TimerCheck.Context context;
    private final Findings findings;
    private final int lastStage;

    ProgressCheck(Countdown countdown, TimerCheck.Context context, Findings findings) {
        this.countdown = countdown;
        this.context = context;
        this.findings = findings;
        this.lastStage = countdown.stages.last();
    }

    void run() {
        boolean late = false;
        for (int stage = countdown.stages.first(); stage <= lastStage; stage++) {
            List<DeadlineRange> deadlines = deadlinesOf(stage);
            List<HandlerRun> runs = runsOf(stage);
            runs.forEach(run -> checkDeadline(run, deadlines));
            late |= runs.isEmpty() ? wasOverdueAtItsEnd(deadlines) : beganLate(runs);
        }
        if (isLost()) {
            findings.add(Finding.LOST);
        } else if (late) {
            findings.add(Finding.LATE);
        } else if (countdown.predecessor != null && !countdown.runs.isEmpty()) {
            findings.addIf(
                    countdown.predecessor.hadHandlerReturnBy(countdown.setGoingBy.madeAt(), lastStage),
                    Finding.LATE_STOP_AFTER_FIRING);
        }
    }

    private List<DeadlineRange> deadlinesOf(int stage) {
        if (stage == countdown.stages.first()) {
            return countdown.deadlines();
        }
        LongSummaryStatistics handled = runsOf(1).stream()
                .filter(HandlerRun::returned)
                .mapToLong(HandlerRun::endedAt)
                .summaryStatistics();
        if (handled.getCount() == 0) {
            return List.of(new DeadlineRange(SoakHistory.NEVER, SoakHistory.NEVER));
        }
        // The second stage is timed from the acknowledgement of the first, which a fault can hold back.
        long acknowledgedBy = context.faults().latestBeginning(handled.getMax());
        long gap = countdown.stages.gap();
        return new DeadlineRange(handled.getMin() + gap, acknowledgedBy + gap).through(countdown.pauses, gap);
    }

    private void checkDeadline(HandlerRun run, List<DeadlineRange> deadlines) {
        if (run.beganAt() < run.dueAt() || overtakesAnOwedDelivery(run)) {
            findings.add(Finding.EARLY);
        } else if (deadlines.stream().noneMatch(range -> range.contains(run.dueAt()))) {
            findings.add(run.dueAt() < last(deadlines).earliest() ? Finding.EARLY : Finding.LATE);
        }
    }

    /** One that never ends is lost, and is counted as that. */
    private boolean overtakesAnOwedDelivery(HandlerRun run) {
        return countdown.waitsFor.stream()
                .filter(owed ->
                        owed.end == null ? owed.wasSettledBy(SoakHistory.NEVER) : owed.end.madeAt() > run.beganAt())
                .anyMatch(owed -> !owed.wasSettledBy(run.beganAt()));
    }

    private boolean isLost() {
        if (countdown.declined.stream().anyMatch(this::cameBeforeTheLastDeadline)
                || (countdown.startBeside != null && foundItGoneTooSoon(countdown.startBeside))) {
            return true;
        }
        TimerCall end = countdown.end;
        if (end == null) {
            return !countdown.isPaused() && !countdown.wasSettledBy(SoakHistory.NEVER) && !wasStoppedWithoutALease();
        }
        if (end.answer() == Answer.NOT_FOUND) {
            // A stop finds a dead letter too.
            return !countdown.hadHandlerReturnBy(end.answeredAt(), lastStage);
        }
        return end.answer() == Answer.STARTED && foundItGoneTooSoon(end);
    }

    /** A start answers {@code STARTED} only once the last stage has been claimed. */
    private boolean foundItGoneTooSoon(TimerCall start) {
        return countdown.isPaused() || cameBeforeTheLastDeadline(start);
    }

    /** The stop of a handler that no longer holds the delivery is like anyone else's, and ends it. */
    private boolean wasStoppedWithoutALease() {
        return countdown.start.ownStages() == OwnStages.STOPPED_BY_HANDLER
                && countdown.runs.stream()
                        .anyMatch(run -> run.exit() != HandlerRun.Exit.CUT_OFF
                                && context.faults().canHaveTakenAway(run));
    }

    private boolean cameBeforeTheLastDeadline(TimerCall call) {
        return call.answeredAt() < deadlinesOf(lastStage).get(0).earliest();
    }

    /** A call that ends a timer does not make up for a delivery that should have begun before it. */
    private boolean wasOverdueAtItsEnd(List<DeadlineRange> deadlines) {
        return countdown.end != null && waitedTooLong(last(deadlines).latest(), countdown.end.madeAt());
    }

    private boolean beganLate(List<HandlerRun> runs) {
        HandlerRun first = runs.get(0);
        long firstBeganAt = runs.stream().mapToLong(HandlerRun::beganAt).min().orElseThrow();
        boolean late = first.attempt() < FIRST_SUSPECT_ATTEMPT && waitedTooLong(first.dueAt(), firstBeganAt);
        for (int i = 1; i < runs.size(); i++) {
            HandlerRun before = runs.get(i - 1);
            HandlerRun next = runs.get(i);
            late |= !before.settled()
                    && next.attempt() < FIRST_SUSPECT_ATTEMPT
                    && waitedTooLong(before.endedAt(), next.beganAt());
        }
        return late;
    }

    private boolean waitedTooLong(long readyAt, long until) {
        long since = Math.max(readyAt, countdown.setGoingBy.answeredAt());
        for (Countdown owed : countdown.waitsFor) {
            since = Math.max(since, Math.min(until, owed.heldUpOthersUntil()));
        }
        for (Pause pause : countdown.pauses) {
            if (pause.from().madeAt() < until
                    && !context.faults().isLate(since, pause.from().madeAt())) {
                since = Math.max(since, pause.overBy());
            }
        }
        return context.faults().isLate(since, until);
    }

    private List<HandlerRun> runsOf(int stage) {
        return countdown.runs.stream().filter(run -> run.stage() == stage).toList();
    }

    private static DeadlineRange last(List<DeadlineRange> deadlines) {
        return deadlines.get(deadlines.size() - 1);
    }
}
