package io.github.sessiontimer.internal.store.redis.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.format.HistoryCodec;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.search.DueCount;
import io.github.sessiontimer.internal.store.search.Listed;
import io.github.sessiontimer.internal.store.search.StoredDeadLetter;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds timers on Redis. The records are the truth: a member that its record does not call for is left out. */
public record RedisSearch(List<Shard> shards, Keys keys, Scheduler scheduler, Duration callTimeout)
        implements TimerSearch {

    private record Match(String sessionId, Listed listed) {

        Position position() {
            return listed.position(sessionId);
        }

        FieldReader.Letter letter() {
            return new FieldReader.Letter(sessionId, listed.countdown());
        }
    }

    @Override
    public CompletableFuture<Listing> list(Selection selection, int shard, @Nullable Position after, int limit) {
        return bounded(rangesOf(selection, shard)
                .thenCompose(ranges -> selection.state() == TimerStatus.State.FIRING
                        ? listFiring(selection, shard, ranges.get(0), after, limit)
                        : listInOrder(
                                selection,
                                shard,
                                ranges.stream()
                                        .map(range -> after == null ? range : range.after(after))
                                        .toList(),
                                limit)));
    }

    /** Which paused timers are due before a time depends on what time it is. */
    private CompletableFuture<List<ListRange>> rangesOf(Selection selection, int shard) {
        boolean needsTime = selection.state() == TimerStatus.State.PAUSED
                && selection.dueBefore().isPresent();
        return (needsTime ? shards.get(shard).readTime() : completedFuture(0L))
                .thenApply(now -> ListRange.of(selection, now));
    }

    /** Merges the ranges as far as all of them have been read. */
    private CompletableFuture<Listing> listInOrder(Selection selection, int shard, List<ListRange> ranges, int limit) {
        OptionalLong dueBefore = isSortedByDeadline(selection) ? OptionalLong.empty() : selection.dueBefore();
        return reader(selection.timer(), shard)
                .read(ranges, 0, limit, dueBefore)
                .thenCompose(stretches -> {
                    Position readTo = stretches.stream()
                            .filter(stretch -> stretch.size() > stretch.rows().size())
                            .map(ListReader.Stretch::last)
                            .min(Comparator.naturalOrder())
                            .orElse(null);
                    List<Match> matches = stretches.stream()
                            .flatMap(stretch -> matches(selection, stretch))
                            .filter(match -> readTo == null || match.position().compareTo(readTo) <= 0)
                            .toList();
                    return listing(
                            selection,
                            shard,
                            stretches.isEmpty() ? 0 : stretches.get(0).now(),
                            matches,
                            readTo,
                            limit);
                });
    }

    /** Firing timers are not stored by deadline. They are as few as the workers, so all are read, and sorted here. */
    private CompletableFuture<Listing> listFiring(
            Selection selection, int shard, ListRange range, @Nullable Position after, int limit) {
        return reader(selection.timer(), shard)
                .readAll(range, Integer.MAX_VALUE)
                .thenCompose(all -> {
                    List<Match> matches = matches(selection, all)
                            .filter(match -> after == null || match.position().compareTo(after) > 0)
                            .toList();
                    return listing(selection, shard, all.now(), matches, null, limit);
                });
    }

    private static boolean isSortedByDeadline(Selection selection) {
        return selection.state() == TimerStatus.State.PENDING || selection.state() == TimerStatus.State.PAUSED;
    }

    private static Stream<Match> matches(Selection selection, ListReader.Stretch stretch) {
        return stretch.rows().stream()
                .flatMap(row -> Listed.in(row.entry(), selection, stretch.now())
                        .map(listed -> new Match(row.position().sessionId(), listed))
                        .filter(match -> selection.state() == TimerStatus.State.FIRING
                                || match.position().equals(row.position())));
    }

    /** A renewal moves a lease further on in its band, where a read may meet it a second time. */
    private CompletableFuture<Listing> listing(
            Selection selection, int shard, long now, List<Match> matches, @Nullable Position readTo, int limit) {
        Map<Position, Match> sorted = new TreeMap<>();
        matches.forEach(match -> sorted.put(match.position(), match));
        List<Match> page = sorted.values().stream().limit(limit).toList();
        Position resumeAfter = sorted.size() > limit ? page.get(limit - 1).position() : readTo;
        return fields(shard)
                .load(selection.timer(), page.stream().map(Match::letter).toList(), false)
                .thenApply(loaded -> new Listing(
                        now,
                        page.stream()
                                .map(match -> match.listed().found(selection.timer(), match.sessionId(), now))
                                .toList(),
                        resumeAfter));
    }

    @Override
    public CompletableFuture<OptionalLong> count(Selection selection, int shard) {

        boolean isNarrowed = selection.stage() != null && selection.listedStage() == null;
        if (isNarrowed || (selection.dueBefore().isPresent() && !isSortedByDeadline(selection))) {
            return completedFuture(OptionalLong.empty());
        }
        return bounded(rangesOf(selection, shard)
                .thenCompose(ranges -> reader(selection.timer(), shard).read(ranges, 0, 0))
                .thenApply(stretches -> OptionalLong.of(
                        stretches.stream().mapToLong(ListReader.Stretch::size).sum())));
    }

    @Override
    public CompletableFuture<GroupMembers> members(
            TimerDefinition timer, int shard, String group, int skip, int limit) {
        return bounded(reader(timer, shard).members(group, skip, limit));
    }

    @Override
    public CompletableFuture<Map<String, DueCount>> backlog(TimerDefinition timer, int shard) {
        return new BacklogReader(request -> bounded(
                        shards.get(shard).check(ScriptCall.check(StoreScripts.BACKLOG, List.of(timer), request))))
                .read(new byte[0]);
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        Selection dead = new Selection(timer, TimerStatus.State.DEAD, null, OptionalLong.empty());
        return bounded(reader(timer, shard)
                .read(ListRange.of(dead, 0), offset, limit)
                .thenCompose(stretches -> load(
                        timer,
                        shard,
                        matches(dead, stretches.get(0)).map(Match::letter).toList())));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLettersOf(
            TimerDefinition timer, String sessionId, OptionalLong dueAt, int limit) {
        byte[] id = sessionId.getBytes(UTF_8);
        int shard = keys.shardOf(id);
        return bounded(fields(shard)
                .read(List.of(new FieldReader.Field(timer, "records", id)))
                .thenApply(read -> StoredEntry.read(read.values().get(0), new byte[0], read.now())
                        .entry())
                .thenCompose(entry -> load(
                        timer,
                        shard,
                        entry.newestDeadLetters(dueAt, limit).stream()
                                .map(letter -> new FieldReader.Letter(sessionId, letter))
                                .toList())));
    }

    private CompletableFuture<List<DeadLetter>> load(
            TimerDefinition timer, int shard, List<FieldReader.Letter> letters) {
        String namespace = shards.get(shard).settings().namespace();
        return fields(shard)
                .load(timer, letters, true)
                .thenApply(loaded -> letters.stream()
                        .map(letter -> StoredDeadLetter.of(namespace, timer, letter.sessionId(), letter.countdown()))
                        .toList());
    }

    @Override
    public CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers) {
        byte[] id = sessionId.getBytes(UTF_8);
        return bounded(fields(keys.shardOf(id))
                .read(timers.stream()
                        .map(timer -> new FieldReader.Field(timer, "history", id))
                        .toList())
                .thenApply(read -> IntStream.range(0, timers.size())
                        .boxed()
                        .flatMap(i -> HistoryCodec.decode(read.values().get(i), read.now()).stream()
                                .map(note -> note.toEntry(timers.get(i))))
                        .toList()));
    }

    private ListReader reader(TimerDefinition timer, int shard) {
        return new ListReader(shards.get(shard), timer);
    }

    private FieldReader fields(int shard) {
        return new FieldReader(shards.get(shard));
    }

    private <T> CompletableFuture<T> bounded(CompletableFuture<T> call) {
        return scheduler.within(callTimeout, call);
    }
}
