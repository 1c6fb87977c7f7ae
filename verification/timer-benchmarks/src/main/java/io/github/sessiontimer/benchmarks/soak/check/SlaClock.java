package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Sla;

/** Converts between all time and the time that counts for an {@link Sla}, both since the epoch. */
record SlaClock(long open) {
    static SlaClock of(String timer) {
        return new SlaClock(timer.equals(Sla.IN_OPEN_TIME) ? Sla.OPEN : Sla.PERIOD);
    }

    long counted(long time) {
        return time / Sla.PERIOD * open + Math.min(time % Sla.PERIOD, open);
    }

    /** What falls on closing time moves to the next opening. */
    long timeAt(long counted) {
        return counted / open * Sla.PERIOD + counted % open;
    }
}
