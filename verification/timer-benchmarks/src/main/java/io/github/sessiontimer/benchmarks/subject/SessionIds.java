package io.github.sessiontimer.benchmarks.subject;

import java.util.UUID;

/** Session ids in the form of a UUID, whose last twelve digits are the session's number. */
final class SessionIds {

    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private SessionIds() {}

    static String id(long number) {
        return new UUID(number * SCRAMBLE, number).toString();
    }

    static long number(String id) {
        return Long.parseLong(id, id.length() - 12, id.length(), 16);
    }

    static void require(boolean tookEffect, String call, String id) {
        if (!tookEffect) {
            throw new IllegalStateException("The " + call + " of session " + id + " took no effect");
        }
    }
}
