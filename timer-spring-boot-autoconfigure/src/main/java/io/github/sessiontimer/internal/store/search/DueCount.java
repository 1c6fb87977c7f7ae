package io.github.sessiontimer.internal.store.search;

/** How many of a group's countdowns are due and not claimed, and since when the oldest has been. */
public record DueCount(long due, long since) {

    public DueCount plus(DueCount other) {
        return new DueCount(due + other.due, Math.min(since, other.since));
    }
}
