package io.github.sessiontimer;

import java.time.Instant;
import java.util.Optional;

/** A timeout that could not be handled. It is kept until it is replayed, discarded, stopped or erased. */
public interface DeadLetter {

    /** Returns the timer's name. */
    String timer();

    /** Returns the session id. */
    String sessionId();

    /** Returns the stage that failed. */
    String stage();

    /** Returns the id that its deliveries carried, and that a replay will carry. */
    String eventId();

    /** Returns the stage's deadline. */
    Instant dueAt();

    /** Returns when it became a dead letter. */
    Instant failedAt();

    /** Returns how many deliveries were made. */
    int attempts();

    /** Returns why the last delivery failed. */
    String error();

    /** Returns the payload's bytes as they were stored, if the start had a payload. */
    Optional<byte[]> payload();
}
