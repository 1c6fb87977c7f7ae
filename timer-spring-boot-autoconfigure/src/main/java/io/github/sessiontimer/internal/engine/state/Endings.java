package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.engine.log.Causes;
import io.github.sessiontimer.internal.model.Ending;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;

/** Tells the model how a delivery has ended in this instance. */
public final class Endings {

    public static final Ending HANDED_BACK = new Ending.Released(false);

    /** A handler that shutdown cut short goes to another instance at once, and uses up no attempt. */
    public static final Ending INTERRUPTED = new Ending.Released(true);

    public static final Ending MISSED = new Ending.Missed();

    /** Fails a retry without making it, which gives its stage up. */
    public static final Ending GIVING_WAY = new Ending.Failed(
            "Its attempts were used up, or the next stage fell due, before a retry could be made.",
            false,
            OptionalLong.of(0),
            0);

    public static final Ending PAYLOAD_LOST = new Ending.Failed(
            "Its payload is missing from Redis, as after an eviction.", true, OptionalLong.empty(), 0);

    private Endings() {}

    public static Ending handled(Delivery delivery) {
        Duration snooze = delivery.snoozed();
        return snooze != null ? new Ending.Snoozed(Micros.of(snooze)) : new Ending.Handled(delivery.drawJitter());
    }

    /** Of the exceptions that have a say in the retry, the outermost decides. */
    public static Ending failed(Throwable failure, RandomGenerator random) {
        Throwable deciding = Causes.of(failure).stream()
                .filter(cause -> cause instanceof PermanentFailureException || cause instanceof RetryAfterException)
                .findFirst()
                .orElse(failure);
        return new Ending.Failed(
                Causes.describe(failure),
                deciding instanceof PermanentFailureException,
                deciding instanceof RetryAfterException chosen
                        ? OptionalLong.of(Micros.of(chosen.delay()))
                        : OptionalLong.empty(),
                random.nextDouble());
    }

    public static Ending overdue(Delivery delivery) {
        return new Ending.Overdue(delivery.drawJitter());
    }

    public static Ending withoutCalendar(Ending wanted, Throwable reason, RandomGenerator random) {
        return new Ending.WithoutCalendar(wanted, Causes.describe(reason), random.nextDouble());
    }
}
