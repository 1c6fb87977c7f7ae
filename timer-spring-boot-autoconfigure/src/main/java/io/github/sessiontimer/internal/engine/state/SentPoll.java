package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.List;

/**
 * A poll that the store has not answered yet.
 *
 * @param settling what the poll's settlements stand for, in the same order
 */
public record SentPoll(TimerShard timerShard, Poll poll, List<PendingSettlement> settling, long sentAt) {}
