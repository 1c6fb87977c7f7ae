package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * What the store is told of a delivery, and what is reported once it has agreed.
 *
 * @param outcome null for a delivery that is only handed back
 */
record DeliveryResult(Settlement settlement, @Nullable Outcome outcome) {

    private static final Log log = LogFactory.getLog(Engine.class);

    private static final int MAX_ERROR_LENGTH = 1000;
    private static final int MAX_CAUSES = 20;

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
        Claim claim = delivery.claim();
        TimerDefinition.Retry retry = delivery.timer().retry();
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        if (claim.failures() + 1 >= retry.maxAttempts()
                || causes.stream().anyMatch(UndeliverableException.class::isInstance)) {
            log.error("A timeout becomes a dead letter: " + delivery, failure);
            return new DeliveryResult(new Settlement.Bury(claim.lease(), describe(causes)), Outcome.DEAD);
        }
        long backoff = (long) Math.min(Math.scalb((double) Micros.of(retry.backoff()), claim.failures()), (double)
                Micros.of(retry.maxBackoff()));
        log.warn("A handler failed, and is tried again in " + backoff / 1000 + " ms: " + delivery, failure);
        return new DeliveryResult(new Settlement.Retry(claim.lease(), backoff), Outcome.RETRIED);
    }

    /** A handler that shutdown cut short goes to another instance at once, whatever its attempts. */
    static DeliveryResult interruptedByShutdown(Delivery delivery) {
        return new DeliveryResult(new Settlement.Retry(delivery.claim().lease(), 0), Outcome.RETRIED);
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

    /** Leaves out the wrapper around a listener's checked exception, whose long text would crowd out the reason. */
    private static String describe(List<Throwable> causes) {
        return causes.stream()
                .filter(cause -> !(cause instanceof UndeclaredThrowableException && cause.getCause() != null))
                .map(Throwable::toString)
                .collect(Collectors.joining(", caused by "))
                .codePoints()
                .limit(MAX_ERROR_LENGTH)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
