package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How a delivery ended: the settlement that the store is sent, and the outcome that is counted once it has agreed.
 *
 * @param outcome null for a delivery that is only handed back
 */
record DeliveryResult(Settlement settlement, @Nullable Outcome outcome) {

    static DeliveryResult handled(Delivery delivery) {
        Claim claim = delivery.claim();
        Duration snooze = delivery.snoozed();
        if (snooze != null) {
            return new DeliveryResult(new Settlement.Defer(claim.lease(), Micros.of(snooze), true), Outcome.POSTPONED);
        }
        TimerDefinition.Stage next = delivery.timer().stageAfter(claim.stage());
        if (next == null) {
            return new DeliveryResult(new Settlement.Finish(claim.lease(), true), Outcome.HANDLED);
        }
        long delay = Micros.of(next.after()) + delivery.timer().drawJitter();
        return new DeliveryResult(new Settlement.Advance(claim.lease(), next.name(), delay), Outcome.HANDLED);
    }

    static DeliveryResult failed(Delivery delivery, Throwable failure) {
        return failed(delivery.timer(), delivery.claim(), failure);
    }

    static DeliveryResult failed(TimerDefinition timer, Claim claim, Throwable failure) {
        OptionalLong wait = waitBeforeRetry(timer.retry(), claim, failure);
        if (wait.isEmpty()) {
            return new DeliveryResult(new Settlement.Bury(claim.lease(), Causes.describe(failure)), Outcome.DEAD);
        }
        return new DeliveryResult(
                new Settlement.Retry(claim.lease(), wait.getAsLong(), Causes.describe(failure)), Outcome.RETRIED);
    }

    /** Returns nothing if there is no retry. Of the exceptions that have a say in that, the outermost decides. */
    private static OptionalLong waitBeforeRetry(TimerDefinition.Retry retry, Claim claim, Throwable failure) {
        if (claim.failures() + 1 >= retry.maxAttempts()) {
            return OptionalLong.empty();
        }
        for (Throwable cause : Causes.of(failure)) {
            if (cause instanceof PermanentFailureException || cause instanceof UndeliverableException) {
                return OptionalLong.empty();
            }
            if (cause instanceof RetryAfterException chosen) {
                return OptionalLong.of(retry.addJitter(Micros.of(chosen.delay())));
            }
        }
        return OptionalLong.of(retry.addJitter(retry.backoffAfter(claim.failures())));
    }

    /**
     * A handler that shutdown cut short goes to another instance at once, and uses up no attempt. Its timeout is not
     * fresh any more: the handler may have done half its work, so {@code overdue} must not drop it.
     */
    static DeliveryResult interruptedByShutdown(Delivery delivery) {
        return new DeliveryResult(new Settlement.Release(delivery.claim().lease(), false), null);
    }

    /** Fails a retry without making it, which has the store give its stage up. */
    static DeliveryResult givingWay(Delivery delivery) {
        Claim claim = delivery.claim();
        return claim.failures() >= delivery.timer().retry().maxAttempts()
                ? new DeliveryResult(
                        new Settlement.Bury(claim.lease(), "Its instance died or froze while the handler ran."),
                        Outcome.DEAD)
                : new DeliveryResult(
                        new Settlement.Retry(
                                claim.lease(), 0, "The next stage fell due before the retry could be made."),
                        Outcome.RETRIED);
    }

    static DeliveryResult overdue(Delivery delivery) {
        Claim claim = delivery.claim();
        TimerDefinition timer = delivery.timer();
        if (timer.overdue().action() == TimerDefinition.Overdue.Action.DROP) {
            return new DeliveryResult(new Settlement.Finish(claim.lease(), false), Outcome.DROPPED);
        }
        long timeout = claim.ownTimeout()
                .orElseGet(() -> Micros.of(timer.stages().stream()
                        .filter(stage -> stage.name().equals(claim.stage()))
                        .findFirst()
                        .orElse(timer.firstStage())
                        .after()));
        return new DeliveryResult(
                new Settlement.Defer(claim.lease(), timeout + timer.drawJitter(), false), Outcome.POSTPONED);
    }

    static DeliveryResult handedBack(Delivery delivery) {
        return new DeliveryResult(
                new Settlement.Release(
                        delivery.claim().lease(), delivery.claim().fresh()),
                null);
    }
}
