package io.github.sessiontimer.simulation.check;

import java.util.Objects;

/** A promise has been broken. */
public final class Violation extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public Violation(String message) {
        super(message);
    }

    static void unless(boolean holds, String message) {
        if (!holds) {
            throw new Violation(message);
        }
    }

    static void unlessEqual(String what, Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new Violation(what + " is " + actual + ", and should be " + expected + ".");
        }
    }

    static void unlessSameTime(String what, long expected, long actual) {
        if (expected != actual) {
            throw new Violation(what + " is " + Times.show(actual) + ", and should be " + Times.show(expected) + ".");
        }
    }
}
