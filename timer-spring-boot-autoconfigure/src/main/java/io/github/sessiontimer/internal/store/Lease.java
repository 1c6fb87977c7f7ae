package io.github.sessiontimer.internal.store;

/** An instance's hold on one session's timer, under the token of the poll that claimed it. */
public record Lease(String sessionId, String token) {}
