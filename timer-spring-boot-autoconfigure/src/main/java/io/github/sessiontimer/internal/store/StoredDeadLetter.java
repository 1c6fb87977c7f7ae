package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.DeadLetter;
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
        implements DeadLetter {}
