package io.github.sessiontimer.internal.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * What the outbox needs of a store, beside calls that come with a {@link RowCopy}. No method blocks.
 *
 * <p><b>Marks.</b> A row's mark is written with its change, and stays until someone has seen that the row is gone. It
 * then expires after {@link #MARK_OUTLIVES_ROW}. By then every copy of the row is older than {@link #ROW_IS_FRESH_FOR},
 * and the store refuses it.
 *
 * <p><b>Provisional claims.</b> A claim whose token ends in {@link #PROVISIONAL} goes to no handler until it has been
 * {@linkplain #admit admitted}. A call that meets such a claim finds the timer still waiting, and undoes the claim if
 * it changes anything.
 */
public interface OutboxStore {

    Duration ROW_IS_FRESH_FOR = Duration.ofSeconds(10);
    Duration MARK_OUTLIVES_ROW = Duration.ofSeconds(15);

    /** No other token has this letter. lib/provisional-claims.lua knows it too. */
    String PROVISIONAL = "P";

    int shardOf(String sessionId);

    /** Returns, for each shard, a time that its clock has passed. */
    long[] earliestTimes();

    /** Returns a time that the shard's clock has not passed, or the host's time if the shard has never answered. */
    long latestTime(int shard);

    /** Reads the shard's clock, from which the times above are reckoned. */
    CompletableFuture<Void> readClock(int shard);

    /**
     * Moves sessions from the token {@code token + PROVISIONAL} to {@code token}.
     *
     * @return the sessions that were no longer held
     */
    CompletableFuture<Set<String>> admit(TimerDefinition timer, int shard, String token, List<String> sessionIds);

    /** Lets a timer with {@code max-rate} make up for this many claims that went to no handler. */
    CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims);

    /** Lists a page of the table's marks that are not yet expiring. */
    CompletableFuture<List<OutboxMark>> marks(int shard, long table, int offset, int limit);

    /** Lets the marks of up to 500 rows expire, which must have been deleted. */
    CompletableFuture<Void> expireMarks(int shard, List<OutboxMark> marks);

    /**
     * Takes or extends the turn to relay the table's backlog. A span of zero gives it up.
     *
     * @param heldUntil what this method last returned to the caller, or 0
     * @return the end of the turn, or 0 if another instance has it
     */
    CompletableFuture<Long> takeRelayTurn(long table, long heldUntil, Duration span);
}
