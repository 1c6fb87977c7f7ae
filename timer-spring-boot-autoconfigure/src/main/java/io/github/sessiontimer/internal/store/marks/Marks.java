package io.github.sessiontimer.internal.store.marks;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a feature can do with its ledger, beside sending changes with a {@link Mark}. No method blocks. */
public interface Marks {

    /** Lists a page of the names of the marks that are kept until exactly this time. */
    CompletableFuture<List<String>> keptUntil(int shard, String ledger, long time, int offset, int limit);

    /** Has up to 500 marks forgotten after a span from now. */
    CompletableFuture<Void> keepFor(int shard, String ledger, List<String> names, Duration span);

    /**
     * Takes or extends a turn that only one instance has at a time. A span of zero gives it up.
     *
     * @param heldUntil what this method last returned to the caller, or 0
     * @return the end of the turn, or 0 if another instance has it
     */
    CompletableFuture<Long> takeTurn(String ledger, String name, long heldUntil, Duration span);
}
