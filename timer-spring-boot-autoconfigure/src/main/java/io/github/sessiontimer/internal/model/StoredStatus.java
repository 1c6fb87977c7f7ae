package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timer's status as far as it can be told without its calendar.
 *
 * @param openTime null unless the timer waits for a deadline in business hours
 */
public record StoredStatus(TimerStatus status, @Nullable InHours openTime) {

    /**
     * What it takes to finish the status.
     *
     * @param now the store's clock
     * @param latest the time to which {@code max-lifetime} would cut the deadline of a resume now
     */
    public record InHours(String hours, long now, long latest) {}

    /** Returns the timer that runs, or else an owed delivery, the last one that fired, or the newest dead letter. */
    static Optional<StoredStatus> of(TimerDefinition timer, Entry entry, long now) {
        Countdown shown = entry.current != null ? entry.current : entry.head();
        Entry.Fired fired = entry.fired;
        if (shown == null && fired != null && fired.until() > now) {
            String stage = timer.stageOrFirst(fired.stage());
            Instant dueAt = Micros.toInstant(fired.dueAt());
            return Optional.of(new StoredStatus(
                    new TimerStatus(TimerStatus.State.FIRED, stage, dueAt, Duration.ZERO, fired.attempts()), null));
        }
        if (shown == null && !entry.deadLetters.isEmpty()) {
            shown = entry.deadLetters.get(entry.deadLetters.size() - 1);
        }
        return Optional.ofNullable(shown).map(countdown -> of(timer, countdown, now));
    }

    public static StoredStatus of(TimerDefinition timer, Countdown countdown, long now) {
        boolean pending = countdown.waitsAs(Countdown.State.PENDING);
        long next = pending || countdown.waitsAs(Countdown.State.RETRYING)
                ? countdown.resumed(countdown.claimableAt(), now)
                : now;
        TimerStatus status = new TimerStatus(
                countdown.shownState(),
                timer.stageOrFirst(countdown.stage),
                Micros.toInstant(pending && countdown.isPaused() ? next : countdown.dueAt),
                Micros.toDuration(next - now),
                countdown.attempts + (countdown.lease == null ? 0 : 1));
        if (countdown.hours == null || !pending) {
            return new StoredStatus(status, null);
        }
        long latest = countdown.isPaused() && countdown.cutByLifetime
                ? countdown.resumed(countdown.lifetimeEnd.orElseThrow(), now)
                : Long.MAX_VALUE;
        return new StoredStatus(status, new InHours(countdown.hours, now, latest));
    }

    /** Returns the status as users see it. It may block, as {@code calendars} may. */
    public TimerStatus resolve(Function<String, BusinessHours> calendars) {
        if (openTime == null) {
            return status;
        }
        BusinessHours calendar = calendars.apply(openTime.hours());
        Instant now = Micros.toInstant(openTime.now());
        Instant dueAt = status.dueAt();
        if (status.state() == TimerStatus.State.PAUSED) {
            dueAt = Micros.toInstant(Math.min(Micros.of(calendar.plus(now, status.remaining())), openTime.latest()));
        }
        Duration remaining = dueAt.isAfter(now) ? calendar.between(now, dueAt) : Duration.ZERO;
        return new TimerStatus(status.state(), status.stage(), dueAt, remaining, status.attempt());
    }
}
