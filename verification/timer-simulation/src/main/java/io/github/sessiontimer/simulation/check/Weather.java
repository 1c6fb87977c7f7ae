package io.github.sessiontimer.simulation.check;

/** When the faults have been, by the simulation's clock. Some promises hold only while nothing fails. */
public final class Weather {

    private final long recovery;
    private final long lease;
    private long lateUntil;
    private long unsafeUntil;

    /** {@code recovery} is how long after a fault timeouts have to be on time again. */
    public Weather(long recovery, long lease) {
        this.recovery = recovery;
        this.lease = lease;
    }

    /** A fault that may make timeouts late, and must cost no lease. */
    public void delays(long until) {
        lateUntil = Math.max(lateUntil, until + recovery);
    }

    public void endangersLeases(long until) {
        delays(until);
        unsafeUntil = Math.max(unsafeUntil, until + recovery);
    }

    /** Returns whether the last fault is a lease ago, so that a short one does not add to it. */
    public boolean isSettled(long now) {
        return lateUntil + lease < now;
    }

    long calmSince() {
        return lateUntil;
    }

    boolean isCalmSince(long time) {
        return lateUntil <= time;
    }

    boolean isSafeSince(long time) {
        return unsafeUntil <= time;
    }

    long lease() {
        return lease;
    }
}
