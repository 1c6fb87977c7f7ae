package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.Listed;
import io.github.sessiontimer.internal.store.search.QueuePlace;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The members of a timer's index, which all have the score 0 and so are sorted by their bytes. A member is a group, the
 * byte {@code 0xFF}, a letter for the state, a time, a tie, and the session id.
 */
public final class IndexMembers {

    private static final int STAGE_LIST = 0xFD;
    private static final int LANE = 0xFE;
    private static final int END_OF_NAME = 0xFF;
    private static final char SUCCESSOR = 's';

    private IndexMembers() {}

    /**
     * Returns the entry's members. A countdown is under its group, and under the empty group unless the schedule has
     * it. A successor is there only if a stop of its group would otherwise miss it.
     */
    public static Set<byte[]> of(Entry entry, byte[] sessionId) {
        Set<byte[]> members = new TreeSet<>(Arrays::compareUnsigned);
        LanePlace lane = LanePlace.of(entry);
        boolean isQueued = QueuePlace.of(entry) != null;
        String successorGroup = entry.successor == null ? null : entry.successor.group;
        for (Listed listed : Listed.of(entry)) {
            Countdown countdown = listed.countdown();
            if (countdown.group == null && listed.scheduled()) {
                continue;
            }
            // A claim does not read the deadline, so firing members have no time.
            long time = listed.state() == TimerStatus.State.FIRING ? 0 : listed.time();
            byte[] listing = listing(
                    letterOf(listed.state(), isQueued && countdown.isSame(entry.head())),
                    time,
                    listed.tie(),
                    sessionId);
            if (countdown.group != null) {
                members.add(under(countdown.group, listing));
                successorGroup = countdown.group.equals(successorGroup) ? null : successorGroup;
            }
            if (!listed.scheduled()) {
                members.add(listing);
            }
            if (lane != null && countdown.isSame(entry.head())) {
                members.add(inLane(lane, listing));
            }
        }
        for (String stage : entry.current == null ? Set.<String>of() : entry.current.stageDeadlines.keySet()) {
            Listed listed = requireNonNull(Listed.byStage(entry, stage));
            byte[] listing = listing(letterOf(listed.state(), false), listed.time(), 0, sessionId);
            members.add(inListOf(stage, listing));
            members.add(inListOf(stage, under(listed.countdown().group, listing)));
        }
        if (successorGroup != null) {
            members.add(under(successorGroup, listing(SUCCESSOR, 0, 0, sessionId)));
        }
        return members;
    }

    /** Returns the member that a countdown has, or would have, at this place of a list. */
    public static byte[] at(
            @Nullable String group, TimerStatus.State state, boolean queued, TimerSearch.Position position) {
        return under(
                group,
                listing(
                        letterOf(state, queued),
                        position.time(),
                        position.tie(),
                        position.sessionId().getBytes(UTF_8)));
    }

    /** Returns the member as a stage's own list has it, or as it is for no stage. */
    public static byte[] inListOf(@Nullable String stage, byte[] member) {
        return stage == null
                ? member
                : new ByteWriter(66 + member.length)
                        .oneByte(STAGE_LIST)
                        .raw(prefix(stage))
                        .raw(member)
                        .toBytes();
    }

    /** Returns what all members of the group begin with. */
    public static byte[] prefix(@Nullable String group) {
        return under(group, new byte[] {(byte) END_OF_NAME});
    }

    /** Returns bytes that sort after all members of the group. */
    public static byte[] end(String group) {
        return under(group, new byte[] {(byte) END_OF_NAME, (byte) END_OF_NAME});
    }

    /** Returns the place of the tie in the group's members, counted from 1 as in Lua. */
    public static int tieAt(@Nullable String stage, @Nullable String group) {
        return inListOf(stage, prefix(group)).length + 1 + ByteWriter.TIME_BYTES + 1;
    }

    public static TimerSearch.Position parse(@Nullable String stage, @Nullable String group, byte[] member) {
        ByteReader in = new ByteReader(member);
        in.raw(inListOf(stage, prefix(group)).length + 1);
        return new TimerSearch.Position(in.time(), in.number(in.oneByte()), in.rest());
    }

    /** The tie is behind its length, so that 0 takes one byte and ties still sort as numbers. */
    private static byte[] listing(char letter, long time, long tie, byte[] sessionId) {
        int tieBytes = (Long.SIZE - Long.numberOfLeadingZeros(tie) + 7) / 8;
        return new ByteWriter(18 + sessionId.length)
                .oneByte(END_OF_NAME)
                .oneByte(letter)
                .time(time)
                .oneByte(tieBytes)
                .number(tie, tieBytes)
                .raw(sessionId)
                .toBytes();
    }

    private static byte[] under(@Nullable String group, byte[] listing) {
        byte[] name = Objects.requireNonNullElse(group, "").getBytes(UTF_8);
        return new ByteWriter(name.length + listing.length)
                .raw(name)
                .raw(listing)
                .toBytes();
    }

    private static byte[] inLane(LanePlace place, byte[] listing) {
        return new ByteWriter(32 + listing.length)
                .oneByte(LANE)
                .raw(prefix(place.lane()))
                .raw(prefix(place.group()))
                .time(place.time())
                .time(place.ticket())
                .raw(listing)
                .toBytes();
    }

    /** What is in a group's queue has letters of its own, which are neighbours so that a poll finds both in one read. */
    private static char letterOf(TimerStatus.State state, boolean queued) {
        return switch (state) {
            case PENDING -> queued ? 'W' : 'p';
            case PAUSED -> 'h';
            case FIRING -> 'f';
            case RETRYING -> queued ? 'R' : 'r';
            case DEAD -> 'd';
            case FIRED -> throw new IllegalArgumentException("No list has timers that have fired.");
        };
    }
}
