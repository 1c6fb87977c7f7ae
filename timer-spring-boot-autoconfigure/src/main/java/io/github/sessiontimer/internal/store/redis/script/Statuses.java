package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.internal.store.TimerDefinition;

/** Reads what the transition {@code status} returns, for a call or in a list. */
public final class Statuses {

    private Statuses() {}

    public static StoredStatus read(TimerDefinition timer, Reply status, long now) {
        TimerStatus stored = new TimerStatus(
                TimerStatus.State.valueOf(status.text(0)),
                timer.stageOrFirst(status.optionalText(1)),
                Micros.toInstant(status.number(2)),
                Micros.toDuration(status.number(3)),
                (int) status.number(4));
        return new StoredStatus(
                stored,
                status.size() > 5
                        ? new StoredStatus.InHours(
                                status.text(5), now, status.optionalNumber(6).orElse(Long.MAX_VALUE))
                        : null);
    }
}
