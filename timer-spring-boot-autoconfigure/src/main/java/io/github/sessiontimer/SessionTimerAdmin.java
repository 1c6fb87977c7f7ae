package io.github.sessiontimer;

import java.util.List;

/** What an operator does to timers. Each call takes effect for all instances. */
public interface SessionTimerAdmin {

    /** The most dead letters on one page. */
    int PAGE_SIZE = 50;

    /**
     * Returns one page of a timer's dead letters. Pages are counted from 0. The letters are listed shard by shard, and
     * oldest first within a shard.
     */
    List<DeadLetter> deadLetters(String timer, int page);

    /**
     * Delivers a dead letter again, with the same event id and a fresh set of attempts.
     *
     * @return false if the session's timer is not a dead letter, for example after a stop or a new start
     */
    boolean replay(String timer, String sessionId);

    /**
     * Deletes a dead letter.
     *
     * @return false if the session's timer is not a dead letter
     */
    boolean discard(String timer, String sessionId);

    /** Keeps every instance from claiming this timer. Starts and stops go on, and so do deliveries under way. */
    void suspendDelivery(String timer);

    /** Ends a suspension. Timeouts that fell due during it are subject to {@code overdue} and {@code max-rate}. */
    void resumeDelivery(String timer);
}
