package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.internal.store.search.TimerSearch.Found;
import io.github.sessiontimer.internal.store.search.TimerSearch.Listing;
import io.github.sessiontimer.internal.store.search.TimerSearch.Position;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one shard's part of a list, a stretch at a time, and no further than its caller goes. */
final class ShardWalk {

    /** What to ask for after a stretch in which nothing was selected. */
    private static final int LONG_STRETCH = 100;

    private final StoreCalls calls;
    private final Selection selection;
    private final int shard;
    private final int stretch;
    private final CompletableFuture<Listing> first;
    private final Deque<Found> unread = new ArrayDeque<>();
    private @Nullable Listing latest;

    private ShardWalk(StoreCalls calls, Selection selection, int shard, @Nullable Position after, int stretch) {
        this.calls = calls;
        this.selection = selection;
        this.shard = shard;
        this.stretch = stretch;
        this.first = calls.store().search().list(selection, shard, after, stretch);
    }

    /** Asks all shards for their first stretch at once. */
    static List<ShardWalk> onEveryShard(StoreCalls calls, Selection selection, @Nullable Position after, int stretch) {
        return IntStream.range(0, calls.store().shards())
                .mapToObj(shard -> new ShardWalk(calls, selection, shard, after, stretch))
                .toList();
    }

    static ShardWalk of(StoreCalls calls, Selection selection, int shard) {
        return new ShardWalk(calls, selection, shard, null, LONG_STRETCH);
    }

    /** Returns the shard's time when it was first read. */
    long beganAt() {
        return calls.await(selection.timer(), first).now();
    }

    boolean hasNext() {
        while (unread.isEmpty()) {
            CompletableFuture<Listing> call = first;
            if (latest != null) {
                if (latest.resumeAfter() == null) {
                    return false;
                }
                int limit = latest.found().isEmpty() ? LONG_STRETCH : stretch;
                call = calls.store().search().list(selection, shard, latest.resumeAfter(), limit);
            }
            latest = calls.await(selection.timer(), call);
            unread.addAll(latest.found());
        }
        return true;
    }

    /** Only after {@link #hasNext}, like {@link #next}. */
    Position nextPosition() {
        return unread.getFirst().position();
    }

    Found next() {
        return unread.removeFirst();
    }
}
