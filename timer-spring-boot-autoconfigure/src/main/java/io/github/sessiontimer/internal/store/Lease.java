package io.github.sessiontimer.internal.store;

/** The right to end one session's delivery, for as long as the store still holds it under this token. */
public record Lease(String sessionId, String token) {}
