package io.github.sessiontimer.internal.store.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.StoredStatus;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds timers in a store, and changes none. Its futures behave like those of {@link TimerStore}. */
public interface TimerSearch {

    /**
     * Reads on in one shard's part of a list.
     *
     * @param after where the list was left, or null for its beginning
     * @param limit the most entries to return. There may be fewer, or none, although the list goes on.
     */
    CompletableFuture<Listing> list(Selection selection, int shard, @Nullable Position after, int limit);

    /** Counts one shard's part of a list. The result is empty if the store could tell only by reading the list. */
    CompletableFuture<OptionalLong> count(Selection selection, int shard);

    /** Returns a page of the sessions on one shard that have anything in this group. One may come several times. */
    CompletableFuture<GroupMembers> members(TimerDefinition timer, int shard, String group, int skip, int limit);

    /**
     * Counts what is due on one shard by group, and under {@link Turns#NO_GROUP} what has none. With very many groups it
     * takes several steps, and may take longer than the command timeout.
     */
    CompletableFuture<Map<String, DueCount>> backlog(TimerDefinition timer, int shard);

    /** Lists one shard's dead letters, oldest first. */
    CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit);

    /** Reads a session's newest dead letters, oldest first. With {@code dueAt}, only those that have this deadline. */
    CompletableFuture<List<DeadLetter>> deadLettersOf(
            TimerDefinition timer, String sessionId, OptionalLong dueAt, int limit);

    /** Returns what these timers remember of one session: timer by timer, and for each timer oldest first. */
    CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers);

    /**
     * Which timers a list has. The state is never {@code FIRED}.
     *
     * @param stage the stored name of the stage whose deadline counts, if that is not the one that a timer is in
     */
    record Selection(
            TimerDefinition timer,
            TimerStatus.State state,
            @Nullable String group,
            OptionalLong dueBefore,
            @Nullable String stage) {

        public Selection(
                TimerDefinition timer, TimerStatus.State state, @Nullable String group, OptionalLong dueBefore) {
            this(timer, state, group, dueBefore, null);
        }

        /** Returns the stage if it has a list of its own. The first stage only narrows the ordinary list. */
        public @Nullable String listedStage() {
            return timer.firstStage().storedAs().equals(stage) ? null : stage;
        }
    }

    /**
     * A place in a list, which stays meaningful after the timer that was there has gone.
     *
     * @param time the deadline of a pending or firing timer, the span that a paused one has left, the next attempt of a
     *     retrying one, or when a dead letter was made
     * @param tie see {@link Listed}
     */
    record Position(long time, long tie, String sessionId) implements Comparable<Position> {

        /** Redis sorts by bytes, which is not the order of Java's strings. */
        private static final Comparator<Position> ORDER = Comparator.comparingLong(Position::time)
                .thenComparingLong(Position::tie)
                .thenComparing(position -> position.sessionId().getBytes(UTF_8), Arrays::compareUnsigned);

        @Override
        public int compareTo(Position other) {
            return ORDER.compare(this, other);
        }
    }

    /**
     * A timer and its place.
     *
     * @param since when it was paused or became a dead letter
     * @param error why it is a dead letter
     */
    record Found(
            Position position,
            StoredStatus status,
            @Nullable String group,
            OptionalLong since,
            @Nullable String error) {

        public String sessionId() {
            return position.sessionId();
        }
    }

    /**
     * A stretch of a list.
     *
     * @param now the store's clock
     * @param resumeAfter where to read on, or null if the list has ended
     */
    record Listing(long now, List<Found> found, @Nullable Position resumeAfter) {}

    /** Some sessions of a group, and whether they are all that it had. */
    record GroupMembers(List<String> sessionIds, boolean complete) {}
}
