package io.github.sessiontimer.internal.store.poll;

/** The right to end one session's delivery, for as long as the store still holds it under this token. */
public record LeaseId(String sessionId, String token) {}
