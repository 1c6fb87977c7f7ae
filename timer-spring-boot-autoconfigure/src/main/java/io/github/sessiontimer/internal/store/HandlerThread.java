package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.internal.store.poll.LeaseId;
import org.jspecify.annotations.Nullable;

/** Knows which delivery the current thread handles, so that a handler's stop of its own timer can be told from others. */
public final class HandlerThread {

    private static final ThreadLocal<@Nullable LeaseId> HANDLED = new ThreadLocal<>();

    private HandlerThread() {}

    public static void begin(LeaseId lease) {
        HANDLED.set(lease);
    }

    public static void end() {
        HANDLED.set(null);
    }

    public static @Nullable String tokenFor(String sessionId) {
        LeaseId lease = HANDLED.get();
        return lease != null && lease.sessionId().equals(sessionId) ? lease.token() : null;
    }
}
