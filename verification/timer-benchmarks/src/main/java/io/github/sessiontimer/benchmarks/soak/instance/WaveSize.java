package io.github.sessiontimer.benchmarks.soak.instance;

/**
 * Fits the waves to the processor time that is to spare. A machine that is overloaded never catches up, and the faults
 * would then not be the only thing that goes wrong.
 */
final class WaveSize {

    private static final double LEAST_SHARE = 0.02;

    private double share = 0.1;
    private boolean lastWaveOpened;

    /**
     * Returns how much of a full wave to open now. An outage shrinks the waves only once, so they are soon back.
     *
     * @param strained whether a call or a delivery has failed or been slow since the last wave was due
     */
    double nextShare(boolean strained) {
        if (lastWaveOpened) {
            share = Math.max(LEAST_SHARE, Math.min(1, share * (strained ? 0.7 : 1.4)));
        }
        lastWaveOpened = !strained;
        return strained ? 0 : share;
    }
}
