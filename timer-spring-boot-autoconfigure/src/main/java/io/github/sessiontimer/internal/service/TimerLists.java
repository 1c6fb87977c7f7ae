package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.store.search.TimerSearch.Found;
import io.github.sessiontimer.internal.store.search.TimerSearch.Position;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers queries over all shards. */
record TimerLists(KnownTimers known, StoreCalls calls) {

    /** Later than any deadline, and still a whole number in Lua. */
    private static final long END_OF_TIME = 9_000_000_000_000_000L;

    /**
     * Merges the shards' lists. Each shard is asked for a little more than its share of the page, and again only if that
     * runs out, so a page does not cost its size times the number of shards.
     */
    TimerPage list(TimerQuery query) {
        Selection selection = selectionOf(query);
        Position last = query.getAfter()
                .map(cursor -> Cursors.decode(selection, cursor))
                .orElse(null);
        int limit = query.getLimit();
        int stretch = Math.min(limit + 1, limit * 3 / (2 * calls.store().shards()) + 4);

        PriorityQueue<ShardWalk> walks = new PriorityQueue<>(Comparator.comparing(ShardWalk::nextPosition));
        ShardWalk.onEveryShard(calls, selection, last, stretch).stream()
                .filter(ShardWalk::hasNext)
                .forEach(walks::add);
        List<TimerEntry> entries = new ArrayList<>();
        while (entries.size() < limit && !walks.isEmpty()) {
            ShardWalk walk = walks.remove();
            Found found = walk.next();
            entries.add(entryOf(selection, found));
            last = found.position();
            if (walk.hasNext()) {
                walks.add(walk);
            }
        }
        return new TimerPage(
                entries,
                last == null || walks.isEmpty() ? Optional.empty() : Optional.of(Cursors.encode(selection, last)));
    }

    private TimerEntry entryOf(Selection selection, Found found) {
        OptionalLong since = found.since();
        return new TimerEntry(
                selection.timer().name(),
                found.sessionId(),
                Optional.ofNullable(found.group()),
                statusOf(found),
                since.isPresent() ? Optional.of(Micros.toInstant(since.getAsLong())) : Optional.empty(),
                Optional.ofNullable(found.error()));
    }

    /** One timer whose calendar is gone must not hide a page. It is shown as if the calendar were always open. */
    private TimerStatus statusOf(Found found) {
        try {
            return calls.resolve(found.status());
        } catch (SessionTimerException e) {
            return found.status().status();
        }
    }

    long count(TimerQuery query) {
        Selection selection = selectionOf(query);
        List<CompletableFuture<OptionalLong>> counts = IntStream.range(
                        0, calls.store().shards())
                .mapToObj(shard -> calls.store().search().count(selection, shard))
                .toList();
        return IntStream.range(0, counts.size())
                .mapToLong(shard -> calls.await(selection.timer(), counts.get(shard))
                        .orElseGet(() -> countByReading(selection, shard)))
                .sum();
    }

    private long countByReading(Selection selection, int shard) {
        long count = 0;
        for (ShardWalk walk = ShardWalk.of(calls, selection, shard); walk.hasNext(); walk.next()) {
            count++;
        }
        return count;
    }

    private Selection selectionOf(@Nullable TimerQuery query) {
        if (query == null) {
            throw new IllegalArgumentException("The query is null. Make one with TimerQuery.of(timer).");
        }
        return new Selection(
                known.timer(query.getTimer()),
                query.getState(),
                query.getGroup().map(Limits::checkGroup).orElse(null),
                query.getDueBefore()
                        .map(instant -> OptionalLong.of(Math.min(END_OF_TIME, Micros.of(instant))))
                        .orElse(OptionalLong.empty()));
    }
}
