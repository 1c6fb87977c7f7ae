package io.github.sessiontimer.internal.store;

import java.util.concurrent.CompletableFuture;

/** What an instance knows of each shard's clock. No method blocks. */
public interface StoreClock {

    /** Returns, for each shard, a time that its clock has passed. */
    long[] earliestTimes();

    /** Returns a time that the shard's clock has not passed, or the host's time if it has never been read. */
    long latestTime(int shard);

    /** Reads the shard's clock, from which the times above are reckoned. */
    CompletableFuture<Void> read(int shard);
}
