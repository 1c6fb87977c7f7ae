package io.github.sessiontimer.internal.store;

/**
 * The right to end one session's delivery, for as long as the store still holds it under this token.
 *
 * @param position its place among the leases of its token, if the store can end neighbours together, or {@link #ALONE}
 */
public record Lease(String sessionId, String token, int position) {

    public static final int ALONE = -1;

    public Lease(String sessionId, String token) {
        this(sessionId, token, ALONE);
    }
}
