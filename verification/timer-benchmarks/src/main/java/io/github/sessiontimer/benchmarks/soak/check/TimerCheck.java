package io.github.sessiontimer.benchmarks.soak.check;

import static java.util.Comparator.comparingInt;

import io.github.sessiontimer.benchmarks.soak.history.Call;
import io.github.sessiontimer.benchmarks.soak.history.Call.Answer;
import io.github.sessiontimer.benchmarks.soak.history.Delivery;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import java.util.List;
import java.util.Optional;

/** Holds one start, its deliveries and the calls that followed it against the promises. */
final class TimerCheck {

    private final Session session;
    private final Call start;
    private final List<Delivery> deliveries;
    private final Excuses excuses;
    private final Verdict verdict;

    /** The later calls, without those that certainly left this timer as it was. */
    private final List<Call> later;

    TimerCheck(Session session, int startIndex, List<Delivery> deliveries, Excuses excuses, Verdict verdict) {
        this.session = session;
        this.start = session.calls().get(startIndex);
        // By attempt, as an instance that thaws may begin the first after another has begun the second.
        this.deliveries = deliveries.stream()
                .sorted(comparingInt(Delivery::attempt).thenComparingLong(Delivery::beganAt))
                .toList();
        this.excuses = excuses;
        this.verdict = verdict;
        this.later = session.calls().stream()
                .skip(startIndex + 1L)
                .filter(this::mayHaveEndedIt)
                .toList();
    }

    void run() {
        if (isLost()) {
            verdict.add(Finding.LOST, session);
        }
        deliveries.forEach(this::checkEvent);
        for (int i = 1; i < deliveries.size(); i++) {
            checkRepeat(deliveries.get(i - 1), deliveries.get(i));
        }
        later.stream().filter(call -> !call.inDoubt()).findFirst().ifPresent(this::checkNothingOutlasts);
    }

    private boolean mayHaveEndedIt(Call call) {
        if (call.inDoubt() && call.operation() == Call.Operation.START) {
            // A plain start replaces only a timer that has been claimed.
            return call.answeredAt() >= start.earliestDeadline();
        }
        return call.answer() != Answer.REFUSED && call.answer() != Answer.ALREADY_RUNNING;
    }

    private boolean isLost() {
        if (!start.started() && deliveries.isEmpty()) {
            return false;
        }
        if (later.isEmpty()) {
            return deliveries.stream().noneMatch(TimerCheck::returned);
        }
        Call next = later.get(0);
        return switch (next.answer()) {
            case NOT_FOUND -> deliveries.stream().noneMatch(it -> returned(it) && it.endedAt() <= next.answeredAt());
            case STARTED -> next.answeredAt() < start.earliestDeadline();
            default -> false;
        };
    }

    private void checkEvent(Delivery delivery) {
        if (delivery.beganAt() < delivery.dueAt()) {
            verdict.add(Finding.EARLY, session);
        }
        if (!delivery.eventId().equals(deliveries.get(0).eventId())
                || !delivery.payload().equals(start.payload())) {
            verdict.add(Finding.WRONG_EVENT, session);
        }
    }

    private void checkRepeat(Delivery first, Delivery repeat) {
        if (first.ending() == Delivery.Ending.THREW && first.endedAt() <= repeat.beganAt()) {
            verdict.add(Finding.REPEAT_AFTER_EXCEPTION, session);
        } else {
            excuses.forRepeat(first, repeat)
                    .ifPresentOrElse(
                            fault -> verdict.addRepeat(fault, session),
                            () -> verdict.add(Finding.UNEXPLAINED_REPEAT, session));
        }
    }

    /** Once {@code end} has been answered, this timer is certainly over. */
    private void checkNothingOutlasts(Call end) {
        // One handler may go on if the call said that it was claimed, or if a call in doubt may have said so.
        boolean claimed = later.subList(0, later.indexOf(end) + 1).stream().anyMatch(this::mayHaveFoundItClaimed);
        int allowed = claimed ? 1 : 0;
        // From the last attempt, which is the one that held the lease.
        for (int i = deliveries.size() - 1; i >= 0; i--) {
            Delivery delivery = deliveries.get(i);
            if (delivery.currentAt() > end.answeredAt()) {
                verdict.add(Finding.AFTER_STOP, session);
            } else if (delivery.endedAt() > end.answeredAt()) {
                if (allowed-- <= 0) {
                    verdict.add(outlasted(end, delivery), session);
                } else if (outlastsAStopped(delivery)) {
                    verdict.add(Finding.OUTLASTED_REPLACED, session);
                }
            }
        }
    }

    private boolean mayHaveFoundItClaimed(Call call) {
        return call.answeredAt() >= start.earliestDeadline()
                && (call.answer() == Answer.FIRING || call.answer() == Answer.STARTED || call.inDoubt());
    }

    private Finding outlasted(Call end, Delivery delivery) {
        Optional<Fault> cause = excuses.forLeaseLostBy(end.answeredAt(), delivery);
        if (cause.isEmpty()) {
            return Finding.AFTER_STOP;
        }
        return cause.get().kind() == Fault.Kind.FREEZE ? Finding.OUTLASTED_FROZEN : Finding.OUTLASTED_CUT_OFF;
    }

    private boolean outlastsAStopped(Delivery delivery) {
        return later.stream()
                .anyMatch(call -> call.answer() == Answer.STOPPED && call.answeredAt() < delivery.endedAt());
    }

    private static boolean returned(Delivery delivery) {
        return delivery.ending() == Delivery.Ending.RETURNED;
    }
}
