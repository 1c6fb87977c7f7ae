package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.store.Command;

/** An expiry that has been heard, at a position in its span. */
record Expiry(Command.Start start, String sessionId, Span span, long position) {

    private static final int OVERHEAD = 112;

    long bytes() {
        return OVERHEAD + 2L * sessionId.length();
    }
}
