package io.github.sessiontimer;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What an operator does to timers. Each call takes effect for all instances. */
public interface SessionTimerAdmin {

    /** The most dead letters on one page. */
    int PAGE_SIZE = 50;

    /**
     * Returns one page of a timer's dead letters. Pages are counted from 0. The letters are listed shard by shard, and
     * oldest first within a shard.
     *
     * <p>The pages shift as letters are replayed or discarded, so a loop that does both skips some. Use {@link #list},
     * whose cursor keeps its place, or {@link #replayAll} and {@link #discardAll}.
     */
    List<DeadLetter> deadLetters(String timer, int page);

    /**
     * Delivers the session's dead letters again, oldest first, each with its event id and a fresh set of attempts. A
     * timer that runs beside them is left alone. If none does, the newest goes on with its later stages.
     *
     * @return false if the session has none
     */
    boolean replay(String timer, String sessionId);

    /**
     * Deletes the session's dead letters.
     *
     * @return false if it has none
     */
    boolean discard(String timer, String sessionId);

    /** Keeps every instance from claiming this timer. Starts and stops go on, and so do deliveries under way. */
    void suspendDelivery(String timer);

    /** Ends a suspension. Timeouts that fell due during it are subject to {@code overdue} and {@code max-rate}. */
    void resumeDelivery(String timer);

    /**
     * Keeps every instance from claiming the timeouts of a {@linkplain StartOptions#group group}, of all timers. Its
     * deadlines, starts and stops go on, and so do deliveries under way. What falls due waits, and uses no attempt. An
     * {@code ordered} timer keeps its order, and so waits at the group's first timeout.
     *
     * @throws IllegalStateException if 1,000 other groups are suspended
     */
    void suspendGroup(String group);

    /** Ends a group's suspension. Timeouts that fell due during it are subject to {@code overdue} and {@code max-rate}. */
    void resumeGroup(String group);

    /** Returns the groups that are suspended, sorted by name. */
    Set<String> suspendedGroups();

    /**
     * Returns the groups of a timer that are furthest behind, the one with the oldest due timeout first. A group with
     * nothing due is left out. Its cost grows with the number of groups, and not with their backlogs.
     *
     * @param limit from 1 to 1,000
     */
    List<GroupBacklog> backlog(String timer, int limit);

    /**
     * Returns one page of the timers that a query selects, over all shards. A timer that does not change while the pages
     * are read is on exactly one of them, whatever happens to the others.
     *
     * @throws IllegalArgumentException if the timer is not declared, or the cursor belongs to no page of this list
     */
    TimerPage list(TimerQuery query);

    /** Returns how many timers a query selects. Its limit and its cursor play no part. */
    long count(TimerQuery query);

    /**
     * Stops all timers of a {@linkplain StartOptions#group group}, of every declared timer and in every state, dead
     * letters included. It works through them in small steps, and ends when it finds no more. After a failure some may
     * be stopped already, and the call can be repeated. Its stops carry no sequence number.
     *
     * @return how many it has stopped
     */
    long stopGroup(String group);

    /**
     * Replays the dead letters that exist when the call begins, so it ends even if each fails again. After a failure some
     * may be replayed already, and the call can be repeated.
     *
     * @return how many it has replayed
     */
    long replayAll(String timer);

    /**
     * Deletes the dead letters that exist when the call begins. It can be repeated after a failure.
     *
     * @return how many it has deleted
     */
    long discardAll(String timer);

    /**
     * Like {@link #replayAll(String)}, but only for the dead letters that died at or before this instant, by Redis's
     * clock, such as the {@link TimerEntry#since} of the last one that was looked at.
     */
    long replayAll(String timer, Instant diedBy);

    /** Like {@link #discardAll(String)}, with the bound of {@link #replayAll(String, Instant)}. */
    long discardAll(String timer, Instant diedBy);

    /** Like {@link #replayAll(String)}, but only for the dead letters of one group. */
    long replayAll(String timer, String group);

    /** Like {@link #discardAll(String)}, but only for the dead letters of one group. */
    long discardAll(String timer, String group);

    /** Like {@link #replayAll(String, Instant)}, but only for the dead letters of one group. */
    long replayAll(String timer, String group, Instant diedBy);

    /** Like {@link #discardAll(String, Instant)}, but only for the dead letters of one group. */
    long discardAll(String timer, String group, Instant diedBy);

    /**
     * Removes every trace of a session from Redis, as for a request to be forgotten: its timers, dead letters, sequence
     * numbers, payloads and history. A message for it that arrives afterwards applies as if it were new.
     * Its rows in the outbox keep only its id, until their retention is over.
     *
     * @return false if there was nothing to remove
     */
    boolean erase(String sessionId);

    /**
     * Returns what has happened to a session's timers, oldest first. Each timer that has {@code keep-history} remembers
     * 50 changes, each for that long: its latest start, and the newest others.
     */
    List<TimerHistoryEntry> history(String sessionId);
}
