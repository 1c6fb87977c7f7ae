package io.github.sessiontimer.internal.store.poll;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Numbers;
import io.github.sessiontimer.internal.model.Settled;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * One exchange with one shard of one timer.
 *
 * @param stages the stages that this instance listens to; it claims no others
 * @param settlements at most {@link #MAX_WEIGHT} by {@link #weight}
 * @param storeTime the instance's estimate of the store's clock, which is not too early. A store may settle by it.
 * @param room the most timeouts to claim; the store may claim fewer, and then says that more is due at once
 * @param groupRooms how many of them one group may have
 * @param token new for each poll
 * @param maxBytes the most that the claims may add up to, though the first claim is never held back
 * @param takesSuspect whether one of the claims may be a {@linkplain Countdown#isSuspect suspect}
 * @param provisional whether the claims are {@linkplain Lease provisional}
 */
public record Poll(
        TimerDefinition timer,
        int shard,
        Set<String> stages,
        List<Settlement> settlements,
        long storeTime,
        int room,
        GroupRooms groupRooms,
        String token,
        Duration lease,
        int maxBytes,
        boolean takesSuspect,
        boolean provisional) {

    /** The most bytes of payloads that one call may read or write. */
    public static final int MAX_BYTES = 1 << 20;

    /** The most claims, settlements or renewals in one call. Lua cannot pass many more to one command. */
    public static final int MAX_BATCH = 500;

    /** How much one poll may settle, and claim, by {@link #weight}. That holds Redis for about a millisecond. */
    public static final int MAX_WEIGHT = 128;

    /** How many plain timers cost a script as much as one timer with a record. */
    public static final int RECORD_WEIGHT = 2;

    /** A {@link Reply#nextIn} that says that nothing waits. */
    public static final long NEVER = Long.MAX_VALUE;

    public WatchedTimer watched() {
        return new WatchedTimer(timer, stages);
    }

    /** Returns a poll of the same timer and shard that makes these settlements and claims nothing. */
    public Poll onlySettling(List<Settlement> others, long newStoreTime) {
        return new Poll(
                timer,
                shard,
                stages,
                others,
                newStoreTime,
                0,
                GroupRooms.UNLIMITED,
                token,
                lease,
                maxBytes,
                takesSuspect,
                false);
    }

    /** Returns this poll with provisional claims, and room for so many. */
    public Poll provisionally(int newRoom) {
        return new Poll(
                timer,
                shard,
                stages,
                settlements,
                storeTime,
                newRoom,
                groupRooms,
                token,
                lease,
                maxBytes,
                takesSuspect,
                true);
    }

    /** Returns what it costs to settle this claim in this way, so that no poll holds the store for long. */
    public static int weight(Claim claim, Ending ending) {
        TimerDefinition timer = claim.timer();
        boolean leavesNothing = ending instanceof Ending.Handled
                && !timer.staged()
                && timer.keepFired().isZero()
                && claim.entry().numbers.equals(Numbers.NONE);
        int extras = (claim.group() == null ? 0 : 1) + (timer.keepHistory().isZero() ? 0 : 2);
        return (leavesNothing ? 1 : RECORD_WEIGHT) + extras;
    }

    /**
     * What a poll did.
     *
     * @param now the store's clock
     * @param nextIn the span until another poll would find something to do, or {@link #NEVER}
     * @param claims by deadline
     * @param results one for each settlement
     */
    public record Reply(
            long now, long nextIn, List<Claim> claims, List<Result> results, List<Burial> buried, Groups groups) {}

    /** What a poll has seen of its timer's groups. */
    public enum Groups {
        /** Nothing waits in a group's queue. */
        NONE,
        SOME,
        /** It has passed over a group that has no room. {@link Reply#nextIn} leaves that group out. */
        PASSED_OVER
    }

    /** What became of a settlement. */
    public sealed interface Result {

        record Made(Settled settled) implements Result {}

        /** It has changed nothing, and has to be sent again with this calendar. */
        record CalendarNeeded(String hours) implements Result {}
    }

    /** A dead letter that no handler's failure has made: its last lease ran out, or its record was corrupt. */
    public record Burial(String sessionId, String stage, long dueAt, String error) {

        public static Burial of(TimerDefinition timer, String sessionId, Countdown letter) {
            String error = letter.error == null ? "" : letter.error.text();
            return new Burial(sessionId, timer.stageOrFirst(letter.stage), letter.dueAt, error);
        }
    }
}
