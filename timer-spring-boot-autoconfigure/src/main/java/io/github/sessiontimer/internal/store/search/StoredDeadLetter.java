package io.github.sessiontimer.internal.store.search;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.EventIds;
import java.time.Instant;
import java.util.Optional;

/** A dead letter as a store reads it. */
public record StoredDeadLetter(
        String timer,
        String sessionId,
        String stage,
        String eventId,
        Instant dueAt,
        Instant failedAt,
        int attempts,
        String error,
        Optional<byte[]> payload)
        implements DeadLetter {

    /** The countdown's payload and error have been read. */
    public static DeadLetter of(String namespace, TimerDefinition timer, String sessionId, Countdown letter) {
        String stage = timer.stageOrFirst(letter.stage);
        return new StoredDeadLetter(
                timer.name(),
                sessionId,
                stage,
                EventIds.of(namespace, timer, sessionId, stage, letter.occurrence, letter.dueAt),
                Micros.toInstant(letter.dueAt),
                Micros.toInstant(letter.diedAt),
                letter.attempts,
                letter.error == null ? "" : letter.error.text(),
                Optional.ofNullable(letter.payload).map(Blob::bytes).map(byte[]::clone));
    }
}
