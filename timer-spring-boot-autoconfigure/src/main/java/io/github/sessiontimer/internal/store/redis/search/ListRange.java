package io.github.sessiontimer.internal.store.redis.search;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.redis.format.ByteWriter;
import io.github.sessiontimer.internal.store.redis.format.IndexMembers;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a timer's schedule or index, as commands/list.lua reads it. */
public sealed interface ListRange {

    Request describe();

    /** Returns the part of this range that follows one of its places. */
    ListRange after(TimerSearch.Position position);

    static ListRange leases() {
        return new OfSchedule(Placement.Band.FIRING, 0, Placement.LATEST, null);
    }

    /** Returns the ranges that have the selection's countdowns, and in some states others beside them. */
    static List<ListRange> of(TimerSearch.Selection selection, long now) {
        long dueBefore = selection.dueBefore().orElse(Long.MAX_VALUE);
        long last = Math.min(
                Placement.LATEST,
                switch (selection.state()) {
                    case PENDING -> dueBefore - 1;
                    case PAUSED -> dueBefore - 1 - now;
                    default -> Placement.LATEST;
                });
        if (last < 0) {
            return List.of();
        }
        TimerStatus.State state = selection.state();
        if (state == TimerStatus.State.FIRING && selection.group() == null) {
            return List.of(leases());
        }
        ListRange listed = new OfIndex(selection.listedStage(), selection.group(), state, false, last, null);
        if (selection.listedStage() != null
                || (state != TimerStatus.State.PENDING && state != TimerStatus.State.RETRYING)) {
            return List.of(listed);
        }
        ListRange queued = new OfIndex(null, selection.group(), state, true, last, null);
        Placement.Band band = state == TimerStatus.State.PENDING ? Placement.Band.PENDING : Placement.Band.RETRYING;
        return selection.group() != null
                ? List.of(queued, listed)
                : List.of(new OfSchedule(band, 0, last, null), queued, listed);
    }

    /** The members of a band from one time to another. At the first time, only those after {@code afterId} if given. */
    record OfSchedule(
            Placement.Band band,
            long first,
            long last,
            @Nullable String afterId) implements ListRange {

        @Override
        public Request describe() {
            Request range = new Request().put("from", Scores.of(band, first)).put("to", Scores.of(band, last));
            return afterId == null ? range : range.put("afterId", afterId);
        }

        /** The schedule's members have no tie, so they all come before one that has. */
        @Override
        public ListRange after(TimerSearch.Position position) {
            return position.tie() == 0
                    ? new OfSchedule(band, position.time(), last, position.sessionId())
                    : new OfSchedule(band, position.time() + 1, last, null);
        }
    }

    /** The members of a group, or of the empty group, that are in one state and have a time up to {@code last}. With a stage, they are those of its own list. */
    record OfIndex(
            @Nullable String stage,
            @Nullable String group,
            TimerStatus.State state,
            boolean queued,
            long last,
            TimerSearch.@Nullable Position after)
            implements ListRange {

        @Override
        public Request describe() {
            byte[] before = after == null ? bound('(', firstAt(0)) : bound('[', at(after));
            return between(stage, group, before, bound('(', firstAt(last + 1)));
        }

        private byte[] firstAt(long time) {
            return at(new TimerSearch.Position(time, 0, ""));
        }

        private byte[] at(TimerSearch.Position position) {
            return IndexMembers.inListOf(stage, IndexMembers.at(group, state, queued, position));
        }

        @Override
        public ListRange after(TimerSearch.Position position) {
            return new OfIndex(stage, group, state, queued, last, position);
        }
    }

    /** Returns all members of a group, in whatever state. */
    static Request wholeGroup(String group) {
        return between(null, group, bound('(', IndexMembers.prefix(group)), bound('(', IndexMembers.end(group)));
    }

    private static Request between(@Nullable String stage, @Nullable String group, byte[] before, byte[] last) {
        return new Request().put("before", before).put("last", last).put("tieAt", IndexMembers.tieAt(stage, group));
    }

    private static byte[] bound(char bracket, byte[] member) {
        return new ByteWriter(1 + member.length).oneByte(bracket).raw(member).toBytes();
    }
}
