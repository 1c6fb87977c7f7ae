package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the calls to one timer as docs/guarantees.md describes them. It finds the countdowns that they set going, and
 * the answers that cannot be right. It does not see deliveries, so a countdown stays current after it has fired.
 */
final class TimerModel {

    private final StageSpan declared;
    private final List<Countdown> countdowns = new ArrayList<>(1);
    private @Nullable Countdown current;

    /** The countdowns beside which a start began another. What is left of them is owed, or is a dead letter. */
    private final List<Countdown> owed = new ArrayList<>(0);

    /** The highest start, if it found the timer running. It takes over when a stop from between the two arrives. */
    private @Nullable Countdown successor;

    private long highestStart;
    private long highestStop;

    private TimerModel(StageSpan declared) {
        this.declared = declared;
    }

    /** Each call must have one of its operation's answers, or have been refused. */
    static List<Countdown> countdownsOf(List<TimerCall> calls, StageSpan declared, Findings findings) {
        TimerModel model = new TimerModel(declared);
        for (TimerCall call : calls) {
            if (call.answer() != Answer.REFUSED) {
                findings.addIf(!model.canAnswer(call), Finding.WRONG_ANSWER);
                findings.addIf(model.isStale(call) != (call.answer() == Answer.STALE), Finding.WRONG_ORDER);
                model.apply(call);
            }
        }
        return model.countdowns;
    }

    private boolean canAnswer(TimerCall call) {
        return call.operation().answers().contains(call.answer())
                && switch (call.answer()) {
                    case ALREADY_RUNNING, RESTARTED, STOPPED, FIRING -> current != null;
                    case PAUSED -> current != null && !isPaused();
                    case RESUMED -> isPaused();
                    case UNCHANGED ->
                        call.operation() == Operation.PAUSE || call.operation() == Operation.FIRE_NOW || !isPaused();
                    case MOVED_FIRST_STAGE, MOVED_SECOND_STAGE ->
                        current != null && current.stages.contains(call.answer().movedStage());
                    case KEPT_DEADLINE ->
                        current != null
                                && (call.operation() == Operation.FIRE_NOW
                                        || current.stages.first() < current.stages.last());
                    default -> true;
                };
    }

    private boolean isStale(TimerCall call) {
        long leastNew = call.operation() == Operation.STOP ? highestStart : highestStart + 1;
        return call.isNumbered() && (call.sequence() <= highestStop || call.sequence() < leastNew);
    }

    private void apply(TimerCall call) {
        switch (call.answer()) {
            case STARTED, RESTARTED -> start(call);
            case ALREADY_RUNNING -> join(call);
            case STOPPED, FIRING, NOT_FOUND -> {
                endOwed(call, countdown -> true);
                replaceCurrent(call, null);
            }
            case STALE -> applyStale(call);
            case PAUSED -> pause(call);
            case RESUMED -> resume(call);
            case MOVED_FIRST_STAGE, MOVED_SECOND_STAGE -> move(call);
            case KEPT_DEADLINE -> keepDeadline(call);
            case UNCHANGED -> noteDeclined(call);
            default -> throw new IllegalArgumentException("The outcome of this call is not known: " + call);
        }
        if (call.operation() == Operation.STOP) {
            highestStop = Math.max(highestStop, call.sequence());
        } else if (call.answer() != Answer.STALE) {
            highestStart = Math.max(highestStart, call.sequence());
        }
    }

    private void start(TimerCall call) {
        Countdown next = startedBy(call, call.answer() == Answer.RESTARTED && isPaused());
        if (call.operation() == Operation.RESTART) {
            endOwed(call, countdown -> true);
        } else if (current != null) {
            current.startBeside = call;
            owed.add(current);
            current = null;
        }
        replaceCurrent(call, next);
    }

    private void join(TimerCall start) {
        if (current != null && !isPaused()) {
            current.joined.add(start);
        }
        if (start.isNumbered()) {
            successor = startedBy(start, isPaused());
        }
    }

    private void endOwed(TimerCall call, Predicate<Countdown> which) {
        owed.stream().filter(which).forEach(countdown -> countdown.end = call);
        owed.removeIf(which);
    }

    private Countdown startedBy(TimerCall start, boolean paused) {
        return new Countdown(start, start, declared.with(start.ownStages()), paused);
    }

    /** What is left of the timer becomes a new countdown. Where there is no timer, none begins. */
    private void move(TimerCall call) {
        int stage = call.answer().movedStage();
        if (current != null && current.stages.contains(stage)) {
            boolean paused = isPaused() && call.operation() == Operation.RESCHEDULE;
            replaceCurrent(call, new Countdown(current.start, call, current.stages.from(stage), paused));
        }
    }

    private void keepDeadline(TimerCall call) {
        if (current != null) {
            current.idleMoves.add(call);
        }
        if (call.operation() == Operation.FIRE_NOW) {
            resume(call);
        }
    }

    private void applyStale(TimerCall call) {
        if (call.operation() != Operation.STOP) {
            return;
        }
        endOwed(call, countdown -> countdown.start.sequence() <= call.sequence());
        if (current != null && successor != null && current.start.sequence() <= call.sequence()) {
            successor.setGoingBy = call;
            successor.predecessor = current;
            replaceCurrent(call, successor);
        }
    }

    private void replaceCurrent(TimerCall call, @Nullable Countdown next) {
        if (current != null) {
            current.end = call;
        }
        if (next != null) {
            next.waitsFor.addAll(owed);
            countdowns.add(next);
        }
        current = next;
        successor = null;
    }

    private void pause(TimerCall call) {
        if (current != null && !current.isPaused()) {
            current.pause(call);
            if (successor != null) {
                successor.pause(call);
            }
        }
    }

    private void resume(TimerCall call) {
        if (current != null && current.isPaused()) {
            current.resume(call);
            if (successor != null) {
                successor.resume(call);
            }
        }
    }

    private void noteDeclined(TimerCall call) {
        if (current == null || call.operation() == Operation.RESUME) {
            return;
        }
        if (call.operation() == Operation.FIRE_NOW) {
            current.idleMoves.add(call);
        } else if (!current.isPaused()) {
            current.declined.add(call);
        }
    }

    private boolean isPaused() {
        return current != null && current.isPaused();
    }
}
