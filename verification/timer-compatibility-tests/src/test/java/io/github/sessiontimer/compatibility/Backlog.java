package io.github.sessiontimer.compatibility;

import java.util.List;
import java.util.stream.IntStream;

/** Numbered plain timers that are due at once, and are started in the order of their numbers. */
record Backlog(int from, int to) {

    static final String TIMER = "backlog";

    /** All ids have the same length, so Redis sorts those with one deadline by number. */
    static String sessionId(int number) {
        return Integer.toString(10_000_000 + number);
    }

    static int number(String sessionId) {
        return Integer.parseInt(sessionId) - 10_000_000;
    }

    List<String> sessionIds() {
        return IntStream.range(from, to).mapToObj(Backlog::sessionId).toList();
    }
}
