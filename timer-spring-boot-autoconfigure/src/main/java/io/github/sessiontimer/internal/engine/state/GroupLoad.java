package io.github.sessiontimer.internal.engine.state;

import java.util.ArrayDeque;
import java.util.Deque;

/** What this instance holds of one group of one timer, for as long as it holds any. Guarded by the engine's lock. */
public final class GroupLoad {

    public final String name;

    /** Claimed, and not begun. */
    public final Deque<Delivery> waiting = new ArrayDeque<>();

    public int running;

    public GroupLoad(String name) {
        this.name = name;
    }
}
