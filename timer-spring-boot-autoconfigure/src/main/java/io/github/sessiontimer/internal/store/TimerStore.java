package io.github.sessiontimer.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Where timers live. Every method is one atomic step on one shard and never blocks. Its future completes within the
 * command timeout, possibly on an I/O thread, and fails only with a {@link SessionTimerException}.
 */
public interface TimerStore extends AutoCloseable {

    /** Every poll reads their names. */
    int MAX_SUSPENDED_GROUPS = 1000;

    /** Returns the number of shards. Each session belongs to one. */
    int shards();

    int shardOf(String sessionId);

    /**
     * Applies a change. Changes for one session are applied in the order in which they were made.
     *
     * @return one result for each command, of that command's result type. It fails with a {@link
     *     CalendarNeededException} if the change needs a calendar that it has not brought along.
     */
    CompletableFuture<List<Object>> apply(Change change);

    /**
     * Settles deliveries, forgets what has been remembered long enough, and claims what is due. It alone may take
     * longer than the command timeout: no caller waits for it, and a late claim is better than a stranded one.
     */
    CompletableFuture<Poll.Reply> poll(Poll poll);

    /**
     * Releases, in the background, whatever a poll that has failed may have claimed all the same. A store whose replies
     * cannot be lost has nothing to do.
     *
     * @param age how long ago the poll was sent
     */
    default void releaseStranded(Poll failed, Duration age) {}

    /**
     * Extends leases.
     *
     * @return the leases that are no longer held
     */
    CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal);

    /** Lets a timer with {@code max-rate} make up for this many claims that went to no handler. */
    CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims);

    /**
     * Looks at many timers of one shard, and changes nothing.
     *
     * @return for each timer, the span until a poll would have something to claim, or {@link Poll#NEVER}. It may be too
     *     short, but never too long. It is 0 if there is something to sweep, or a damaged key for a poll to report.
     */
    CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers);

    /** Counts many timers on one shard. A timer whose keys are damaged is left out of the result, which is by name. */
    CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers);

    /** Counts one timer on one shard. */
    CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard);

    /**
     * Sets the one listener that hears, on an I/O thread, when {@link #apply} has met a corrupt record and made it a dead
     * letter. A store whose records cannot be corrupt never calls it.
     */
    default void onBurialByCall(BiConsumer<TimerDefinition, Poll.Burial> listener) {}

    /** Suspends or resumes claims on one shard. */
    CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended);

    /**
     * Suspends or resumes the claims of one group on one shard, for all timers.
     *
     * @param timers those in which a resume takes effect at once. In any other it does so within seconds.
     * @return the groups that are suspended now. If {@link #MAX_SUSPENDED_GROUPS} were before, no other is added.
     */
    CompletableFuture<Set<String>> suspendGroup(
            String group, int shard, boolean suspended, List<TimerDefinition> timers);

    CompletableFuture<Set<String>> suspendedGroups(int shard);

    /**
     * Returns the stored names of the timers that another release of this application has declared, this instance has
     * not, and that may hold live entries on the shard. It does not ask the store, but knows of every such timer that
     * was there when a change of this instance was last applied on the shard.
     */
    Set<String> undeclaredTimers(int shard);

    /** Asks the store for them, and returns also those that only hold what is still to be swept. */
    CompletableFuture<Set<String>> readUndeclaredTimers(int shard);

    TimerSearch search();

    /** Sets the one listener that hears of new deadlines. */
    void listen(HintListener listener);

    Marks marks();

    StoreClock clock();

    default Losses losses() {
        return Losses.NONE;
    }

    @Override
    void close();

    default CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        return apply(Change.of(sessionId, commands));
    }

    /** Applies a change that has a mark. Returns false if it has been applied before. */
    default CompletableFuture<Boolean> applyOnce(Change change) {
        return apply(change)
                .thenApply(results -> true)
                .exceptionallyCompose(
                        failure -> failure.getCause() instanceof MarkRefusedException refused && refused.isRepeated()
                                ? completedFuture(false)
                                : failedFuture(failure));
    }

    /** Applies one command. */
    default <R> CompletableFuture<R> apply(String sessionId, Command<R> command) {
        return apply(sessionId, List.of(command)).thenApply(results -> command.cast(results.get(0)));
    }

    /** Counts many timers over all shards, with one call to each. A timer with damaged keys on any is left out. */
    default CompletableFuture<Map<String, TimerCounts>> counts(List<TimerDefinition> timers) {
        return ShardCalls.fewAtATime(shards(), shard -> counts(shard, timers)).stream()
                .reduce((sums, call) -> sums.thenCombine(call, TimerCounts::sumByName))
                .orElseThrow();
    }

    /** Counts a timer over all shards. */
    default CompletableFuture<TimerCounts> counts(TimerDefinition timer) {
        CompletableFuture<TimerCounts> sum = counts(timer, 0);
        for (int shard = 1; shard < shards(); shard++) {
            sum = sum.thenCombine(counts(timer, shard), TimerCounts::plus);
        }
        return sum;
    }
}
