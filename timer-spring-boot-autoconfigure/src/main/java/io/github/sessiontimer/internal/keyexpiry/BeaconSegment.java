package io.github.sessiontimer.internal.keyexpiry;

/**
 * The notifications that one primary sends from one beacon to the next. All its subscribers get them in the same order.
 * So the beacon, and the number of notifications since it, identify an expiry in the same way in every instance.
 */
final class BeaconSegment {

    final String beacon;

    /**
     * A {@link System#nanoTime()} that is certainly before the beacon expired, even if this JVM was frozen before it
     * read the notification.
     */
    final long notBefore;

    /** The notifications so far. Only the connection's thread writes it. */
    long count;

    /**
     * Set once an expiry has been given up, so that the rest of the segment is given up too. The store keeps only the
     * highest position that it has imported. Storing a later expiry would make it refuse the lost one from every other
     * instance.
     */
    boolean abandoned;

    BeaconSegment(String beacon, long notBefore) {
        this.beacon = beacon;
        this.notBefore = notBefore;
    }
}
