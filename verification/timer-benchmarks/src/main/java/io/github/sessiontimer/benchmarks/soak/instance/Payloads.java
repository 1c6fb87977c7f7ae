package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.history.Journal;
import org.jspecify.annotations.Nullable;

/** Payloads of a desk's size, each different from all others, and the digests that the history keeps of them. */
final class Payloads {

    private static final String FILLER = ".".repeat(180);

    private Payloads() {}

    /** It is JSON, so that it reads the same through the timer server. */
    static String of(String session, int step) {
        return '"' + session + "/" + step + FILLER + '"';
    }

    static String digest(@Nullable String payload) {
        return payload == null ? Journal.NO_PAYLOAD : Integer.toHexString(payload.hashCode());
    }
}
