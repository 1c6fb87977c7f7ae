package io.github.sessiontimer.internal.store.redis.format;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.store.search.Placement;
import java.util.HexFormat;

/**
 * An entry as a script has read it. No bytes stand for a record or a score that is absent.
 *
 * @param entry for a record that is corrupt, a dead letter that says so, which is still to be written
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared; the arrays go back to Redis as they came.
public record StoredEntry(byte[] record, byte[] score, Entry entry, boolean corrupt) {

    private static final int QUOTED_BYTES = 256;

    public static StoredEntry read(byte[] record, byte[] score, long now) {
        Placement placement = Scores.parse(score);
        if (record.length == 0) {
            boolean runs = placement != null && placement.band() != Placement.Band.ENDED;
            // Only a deadline goes without a record. In another band the record has been removed by hand.
            long dueAt = placement != null && placement.band() == Placement.Band.PENDING ? placement.time() : now;
            return new StoredEntry(record, score, runs ? RecordCodec.plain(dueAt) : new Entry(), false);
        }
        try {
            long leaseEndsAt = placement != null && placement.band() == Placement.Band.FIRING ? placement.time() : 0;
            return new StoredEntry(record, score, RecordCodec.decode(record, leaseEndsAt), false);
        } catch (RuntimeException e) {
            return new StoredEntry(record, score, deadLetterFor(record, now), true);
        }
    }

    /** Sets a record that cannot be read aside, so that it holds up no other. */
    public static Entry deadLetterFor(byte[] record, long now) {
        String hex = HexFormat.of().formatHex(record, 0, Math.min(record.length, QUOTED_BYTES));
        Countdown letter = new Countdown();
        letter.dueAt = now;
        letter.die("The stored record is corrupt. It began with these bytes, in hex: " + hex, now);
        Entry entry = new Entry();
        entry.deadLetters.add(letter);
        return entry;
    }
}
