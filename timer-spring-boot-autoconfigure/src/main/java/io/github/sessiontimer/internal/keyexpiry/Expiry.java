package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.model.Command;

/** An expiry that has been heard. Its position is the count of notifications in its segment, up to and including it. */
record Expiry(Command.Start start, String sessionId, BeaconSegment segment, long position) {

    private static final int OVERHEAD = 112;

    long bytes() {
        return OVERHEAD + 2L * sessionId.length();
    }
}
