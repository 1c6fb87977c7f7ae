package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Command;
import java.util.OptionalLong;

/**
 * Sets the deadlines of entries that count in business hours, or count their stages from the start, as
 * lib/deadlines.lua does. While an entry is paused, its deadline is the time of the pause plus the open time that is left.
 */
record Deadlines(OpenTime openTime, long now) {

    private static void cut(Entry entry, long due, OptionalLong limit) {
        entry.due = Math.min(due, limit.orElse(due));
        entry.capped = entry.hours != null && limit.isPresent();
    }

    void set(Entry entry, long from, long span, OptionalLong limit) {
        String hours = entry.paused.isPresent() ? null : entry.hours;
        entry.since = hours == null ? OptionalLong.empty() : OptionalLong.of(from);
        entry.span = span;
        cut(entry, openTime.plus(hours, from, span), limit);
    }

    void setAt(Entry entry, long time, OptionalLong paused) {
        entry.since = OptionalLong.empty();
        long due = paused.isPresent()
                ? paused.getAsLong() + openTime.between(entry.hours, now, time)
                : Math.max(now, time);
        cut(entry, due, entry.limit);
    }

    /** Sets the deadline of a stage that counts from the start. */
    void setFromStart(Entry entry, long after, long jitter, OptionalLong limit) {
        set(entry, entry.origin.orElseThrow(), spanFromOrigin(entry, after) + jitter, limit);
    }

    /** Turns the deadline of a new first stage, which has been counted as if all time were open, into the real one. */
    void countFirstStage(Entry first, Command.Start start, OptionalLong paused) {
        if (start.absolute()) {
            setAt(first, start.time(), paused);
        } else if (paused.isPresent()) {
            cut(first, first.due, first.limit);
        } else {
            first.since = OptionalLong.of(now);
            first.span = start.time();
            long due = start.rules().forecast().at(now).orElseGet(() -> openTime.plus(first.hours, now, start.time()));
            cut(first, due, first.limit);
        }
    }

    /** Gives an origin to an entry that was started without {@code stages-from: start}, as its deadline suggests. */
    static void ensureOrigin(Entry entry, long after) {
        entry.origin = OptionalLong.of(entry.origin.orElse(Math.max(0, entry.due - after)));
    }

    static long spanFromOrigin(Entry entry, long after) {
        return Math.max(0, after - entry.used);
    }

    /** Returns the deadline that a stage would get under {@code stages-from: start}. */
    long ofStage(Entry entry, long after) {
        String hours = entry.paused.isPresent() ? null : entry.hours;
        return openTime.plus(hours, entry.origin.orElseThrow(), spanFromOrigin(entry, after));
    }

    /** Returns what is left of the open time that the deadline was set with, going by the calendar as it is now. */
    long spanLeft(Entry entry) {
        if (entry.paused.isPresent()) {
            return Math.max(0, entry.due - entry.paused.getAsLong());
        }
        return entry.since.isEmpty()
                ? openTime.between(entry.hours, now, entry.due)
                : Math.max(0, entry.span - openTime.between(entry.hours, entry.since.getAsLong(), now));
    }

    /** Stops the clock of an entry or a successor, just before it is marked as paused. */
    void pause(Entry entry, boolean waits) {
        if (entry.origin.isPresent()) {
            entry.used += openTime.between(entry.hours, entry.origin.getAsLong(), now);
            entry.origin = OptionalLong.of(now);
        }
        if (entry.hours != null && waits && entry.due > now) {
            // A deadline that the lifetime has cut says nothing of how much open time is left.
            boolean isCut = entry.limit.equals(OptionalLong.of(entry.due));
            entry.due = now + (isCut ? spanLeft(entry) : openTime.between(entry.hours, now, entry.due));
        }
        entry.since = OptionalLong.empty();
    }

    /** Counts in open time what is left of an entry or a successor, once its pause has ended and its times have moved. */
    void resume(Entry entry) {
        if (entry.hours != null) {
            set(entry, now, entry.due - now, entry.capped ? entry.limit : OptionalLong.empty());
        }
    }
}
