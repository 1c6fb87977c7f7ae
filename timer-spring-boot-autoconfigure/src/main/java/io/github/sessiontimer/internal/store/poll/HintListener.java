package io.github.sessiontimer.internal.store.poll;

/** Hears that a poller should wake earlier than it planned. Hints may be lost. Called on an I/O thread. */
public interface HintListener {

    /** Something on this shard of the timer with this stored name can be claimed in so many microseconds. */
    void dueIn(String timer, int shard, long micros);

    /** Hints may have been missed, so every shard should be looked at once. */
    void missedHints();
}
