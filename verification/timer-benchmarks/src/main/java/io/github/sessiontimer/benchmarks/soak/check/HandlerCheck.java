package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.List;

/** Checks that each handler run of one countdown had the right event, and was allowed to run when it did. */
final class HandlerCheck {

    private final Countdown countdown;
    private final List<HandlerRun> runs;
    private final List<TimerCall> calls;
    private final TimerCheck.Context context;
    private final Findings findings;

    HandlerCheck(Countdown countdown, List<TimerCall> calls, TimerCheck.Context context, Findings findings) {
        this.countdown = countdown;
        this.runs = countdown.runs;
        this.calls = calls;
        this.context = context;
        this.findings = findings;
    }

    void run() {
        for (int i = 0; i < runs.size(); i++) {
            HandlerRun run = runs.get(i);
            if (i > 0 && runs.get(i - 1).stage() == run.stage()) {
                checkRepeat(runs.get(i - 1), run);
            } else {
                checkFirst(run);
            }
        }
        countdown.pauses.forEach(this::checkNothingBeginsIn);
        countdown.joined.forEach(this::checkLastStageHadNotBegun);
        if (countdown.end != null) {
            checkNothingOutlasts(countdown.end);
        }
    }

    private void checkFirst(HandlerRun run) {
        findings.addIf(!carriesTheStart(run), Finding.WRONG_EVENT);
        findings.addIf(run.attempt() > 1 && !context.faults().explainUnseenAttempt(run), Finding.UNEXPLAINED_ATTEMPT);
    }

    private void checkRepeat(HandlerRun before, HandlerRun repeat) {
        findings.addIf(!carriesTheStart(repeat) || !repeat.eventId().equals(before.eventId()), Finding.WRONG_EVENT);
        boolean inTurn = before.endedAt() <= repeat.beganAt();
        if (inTurn && before.exit() == Exit.THREW) {
            findings.add(Finding.REPEAT_AFTER_EXCEPTION);
        } else if (inTurn
                && (before.exit() == Exit.INTERRUPTED || context.faults().cutShortByShutdown(before))) {
            findings.add(Finding.REPEAT_AFTER_SHUTDOWN);
        } else {
            boolean explained = context.faults().explainRepeat(before, repeat);
            findings.add(explained ? Finding.REPEAT_AFTER_FAULT : Finding.UNEXPLAINED_REPEAT);
        }
    }

    private boolean carriesTheStart(HandlerRun run) {
        return run.payload().equals(countdown.start.payload()) && run.sequence() == countdown.start.sequence();
    }

    private void checkLastStageHadNotBegun(TimerCall start) {
        findings.addIf(
                runs.stream().anyMatch(run -> run.stage() == countdown.stages.last() && run.beganAt() < start.madeAt()),
                Finding.WRONG_ANSWER);
    }

    /** A pause succeeds on a claimed timeout only if another stage follows, and that one handler may still begin. */
    private void checkNothingBeginsIn(Pause pause) {
        long pausedBy = pause.from().answeredAt();
        boolean oneMayBegin = true;
        for (int i = runs.size() - 1; i >= 0; i--) {
            HandlerRun run = runs.get(i);
            if (!pause.covers(run.beganAt())) {
                continue;
            }
            if (oneMayBegin && run.stage() < countdown.stages.last() && run.dueAt() <= pausedBy) {
                oneMayBegin = false;
            } else {
                findings.add(lostLeaseOr(Finding.WHILE_PAUSED, pausedBy, run));
            }
        }
    }

    private void checkNothingOutlasts(TimerCall end) {
        long endedBy = end.answeredAt();
        // From the last run, which is the one that held the lease.
        boolean oneMayGoOn = true;
        for (int i = runs.size() - 1; i >= 0; i--) {
            HandlerRun run = runs.get(i);
            if (run.currentAt() > endedBy) {
                findings.add(Finding.AFTER_STOP);
            } else if (run.endedAt() > endedBy) {
                if (oneMayGoOn && run.dueAt() <= endedBy && leavesAHandlerRunning(end, run)) {
                    oneMayGoOn = false;
                    findings.addIf(outlastsALaterStop(end, run), Finding.OUTLASTED_REPLACED);
                } else {
                    findings.add(lostLeaseOr(Finding.AFTER_STOP, endedBy, run));
                }
            }
        }
    }

    private boolean leavesAHandlerRunning(TimerCall end, HandlerRun run) {
        return switch (end.answer()) {
            case FIRING, STALE -> true;
            case STARTED -> run.stage() == countdown.stages.last();
            case RESTARTED -> run.stage() < countdown.stages.last() || countdown.startBeside != null;
            default -> false;
        };
    }

    private boolean outlastsALaterStop(TimerCall end, HandlerRun run) {
        return calls.stream()
                .anyMatch(call -> call.answer() == Answer.STOPPED
                        && call.madeAt() > end.madeAt()
                        && call.answeredAt() < run.endedAt());
    }

    private Finding lostLeaseOr(Finding violation, long time, HandlerRun run) {
        return context.faults()
                .causeOfLeaseLostBy(time, run)
                .map(fault -> fault.kind() == Fault.Kind.FREEZE ? Finding.OUTLASTED_FROZEN : Finding.OUTLASTED_CUT_OFF)
                .orElse(violation);
    }
}
