package io.github.sessiontimer.internal.store.redis.search;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.redis.format.IndexMembers;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Reads one timer's lists on one shard, and the entries and attachments behind them. */
public record ListReader(Shard shard, TimerDefinition timer) {

    /** The most members of a range that one script reads. */
    static final int STRETCH = 100;

    /** A member of a range, and its session's entry. */
    public record Row(TimerSearch.Position position, Entry entry) {}

    /** {@code size} is that of the whole range, of which the rows may be only a part. */
    public record Stretch(long now, long size, List<Row> rows) {

        TimerSearch.Position last() {
            return rows.get(rows.size() - 1).position();
        }
    }

    /** Returns a stretch for each range, all from one script. */
    CompletableFuture<List<Stretch>> read(List<ListRange> ranges, long skip, int limit) {
        return read(ranges, skip, limit, OptionalLong.empty());
    }

    /**
     * With {@code dueBefore}, the script first passes over a few thousand dead letters, or a few hundred retries, if they are
     * due later. A stretch's size then leaves those out.
     */
    CompletableFuture<List<Stretch>> read(List<ListRange> ranges, long skip, int limit, OptionalLong dueBefore) {
        List<Request> described = ranges.stream().map(ListRange::describe).toList();
        dueBefore.ifPresent(time -> described.forEach(range -> range.put("dueBefore", time)));
        return run(described, skip, limit)
                .thenApply(reply -> IntStream.range(0, ranges.size())
                        .mapToObj(i -> stretchOf(ranges.get(i), reply.list(1).list(i), reply.number(0)))
                        .toList());
    }

    /** Reads a range to its end, or until it has so many rows. */
    public CompletableFuture<Stretch> readAll(ListRange range, int limit) {
        return readOn(range, limit, new ArrayList<>());
    }

    private CompletableFuture<Stretch> readOn(ListRange range, int limit, List<Row> rows) {
        return read(List.of(range), 0, STRETCH).thenCompose(stretches -> {
            Stretch stretch = stretches.get(0);
            rows.addAll(stretch.rows());
            return stretch.size() <= STRETCH || rows.size() >= limit
                    ? completedFuture(new Stretch(stretch.now(), rows.size(), rows))
                    : readOn(range.after(stretch.last()), limit, rows);
        });
    }

    CompletableFuture<TimerSearch.GroupMembers> members(String group, int skip, int limit) {
        return run(List.of(ListRange.wholeGroup(group)), skip, limit).thenApply(reply -> {
            Reply range = reply.list(1).list(0);
            List<String> sessionIds = IntStream.range(0, range.list(1).size())
                    .mapToObj(i -> IndexMembers.parse(null, group, range.list(1).bytes(i))
                            .sessionId())
                    .toList();
            return new TimerSearch.GroupMembers(sessionIds, skip + sessionIds.size() >= range.number(0));
        });
    }

    private CompletableFuture<Reply> run(List<Request> ranges, long skip, int limit) {
        Request request = new Request().put("ranges", ranges).put("skip", skip).put("limit", Math.min(limit, STRETCH));
        return shard.check(ScriptCall.check(StoreScripts.LIST, List.of(timer), request));
    }

    private static Stretch stretchOf(ListRange range, Reply read, long now) {
        Reply members = read.list(1);
        Reply records = read.list(2);
        List<Row> rows = new ArrayList<>(records.size());
        for (int i = 0; i < records.size(); i++) {
            byte[] score = range instanceof ListRange.OfIndex ? new byte[0] : members.bytes(2 * i + 1);
            TimerSearch.Position position = range instanceof ListRange.OfIndex listed
                    ? IndexMembers.parse(listed.stage(), listed.group(), members.bytes(i))
                    : new TimerSearch.Position(
                            requireNonNull(Scores.parse(score)).time(), 0, members.text(2 * i));
            StoredEntry stored = StoredEntry.read(records.bytes(i), score, now);
            rows.add(new Row(position, stored.corrupt() ? new Entry() : stored.entry()));
        }
        return new Stretch(now, read.number(0), rows);
    }
}
