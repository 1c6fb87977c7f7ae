package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StageDeadlines;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers queries over all shards. */
record TimerLists(KnownTimers known, StoreCalls calls) {

    /** Later than any deadline, and still a whole number in Lua. */
    private static final long END_OF_TIME = 9_000_000_000_000_000L;

    private static final int COMPLETED_AT_ONCE = 100;

    /**
     * Merges the shards' lists. Each shard is asked for a little more than its share of the page, and again only if that
     * runs out, so a page does not cost its size times the number of shards.
     */
    TimerPage list(TimerQuery query) {
        Selection selection = selectionOf(query);
        completeStageLists(selection);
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
        completeStageLists(selection);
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
        TimerDefinition timer = known.timer(query.getTimer());
        return new Selection(
                timer,
                query.getState(),
                query.getGroup().map(Limits::checkGroup).orElse(null),
                query.getDueBefore()
                        .map(instant -> OptionalLong.of(Math.min(END_OF_TIME, Micros.of(instant))))
                        .orElse(OptionalLong.empty()),
                query.getStage()
                        .map(stage -> storedStage(timer, stage, query.getState()))
                        .orElse(null));
    }

    private static String storedStage(TimerDefinition timer, String stage, TimerStatus.State state) {
        if (!timer.stagesFromStart()) {
            throw new IllegalArgumentException("The timer '" + timer.name() + "' cannot be listed by a stage, as only"
                    + " 'stages-from: start' makes a later stage's deadline known. Leave the stage out.");
        }
        if (!timer.declares(stage)) {
            throw new IllegalArgumentException("Unknown stage '%s'. The stages of the timer '%s' are: %s."
                    .formatted(
                            Limits.excerpt(stage),
                            timer.name(),
                            timer.stages().stream()
                                    .map(TimerDefinition.Stage::name)
                                    .collect(Collectors.joining(", "))));
        }
        if (state != TimerStatus.State.PENDING && state != TimerStatus.State.PAUSED) {
            throw new IllegalArgumentException(
                    "A list by a stage has pending or paused timers, and not " + state + " ones. Leave the stage out.");
        }
        return timer.storedStage(stage);
    }

    /**
     * Has the deadlines worked out that a move or a change had to leave open. Mostly there are none. A timer whose
     * calendar is gone stays out of the lists, and must not hide the others.
     */
    private void completeStageLists(Selection selection) {
        if (selection.listedStage() == null) {
            return;
        }
        Selection open = new Selection(
                selection.timer(),
                TimerStatus.State.PENDING,
                selection.group(),
                OptionalLong.empty(),
                StageDeadlines.UNKNOWN_STAGE);
        List<Command.ListStages> command = List.of(new Command.ListStages(selection.timer()));
        for (ShardWalk walk : ShardWalk.onEveryShard(calls, open, null, COMPLETED_AT_ONCE)) {
            while (walk.hasNext()) {
                List<CompletableFuture<?>> sent = new ArrayList<>();
                while (sent.size() < COMPLETED_AT_ONCE && walk.hasNext()) {
                    sent.add(calls.send(walk.next().sessionId(), command).exceptionally(TimerLists::unlessUnavailable));
                }
                calls.await(selection.timer(), CompletableFuture.allOf(sent.toArray(CompletableFuture<?>[]::new)));
            }
        }
    }

    private static List<Object> unlessUnavailable(Throwable failure) {
        if (failure.getCause() instanceof TimerStoreUnavailableException unavailable) {
            throw unavailable;
        }
        return List.of();
    }
}
