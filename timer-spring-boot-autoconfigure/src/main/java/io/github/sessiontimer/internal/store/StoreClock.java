package io.github.sessiontimer.internal.store;

import java.util.concurrent.CompletableFuture;

/** What an instance knows of each shard's clock. No method blocks. */
public interface StoreClock {

    /** Returns, for each shard, a time that its clock has passed. */
    long[] earliestTimes();

    /** Returns a time that the shard's clock has not passed, or the host's time if it has never been read. */
    long latestTime(int shard);

    /**
     * Returns what a past result of {@link #latestTime}, on any instance, is on the shard's clock as it goes now. That
     * result may have come from the host's clock, or from before a jump of the shard's was noticed.
     */
    default long corrected(int shard, long time) {
        return Math.min(time, latestTime(shard));
    }

    /** Reads the shard's clock, from which the times above are reckoned. */
    CompletableFuture<Void> read(int shard);
}
