package io.github.sessiontimer.internal.keyexpiry;

/**
 * One primary's notifications from one beacon to the next. All its subscribers get them in the same order, so the
 * beacon and the count since name an expiry alike in every instance.
 */
final class Span {

    final String beacon;

    /** A {@link System#nanoTime()} before the beacon expired, even if this JVM stood still before it read of that. */
    final long notBefore;

    /** Written by the connection's thread alone. */
    long count;

    /** Once one expiry has been given up, a later one would move the store's mark past it for every instance. */
    boolean abandoned;

    Span(String beacon, long notBefore) {
        this.beacon = beacon;
        this.notBefore = notBefore;
    }
}
