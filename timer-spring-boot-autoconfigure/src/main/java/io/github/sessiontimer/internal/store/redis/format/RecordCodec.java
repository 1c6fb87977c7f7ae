package io.github.sessiontimer.internal.store.redis.format;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Numbers;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes an entry as a record, and reads it back. The end of a lease is in the score alone, so a renewal changes no record.
 *
 * <p>The first byte is the {@link RecordKind}. Kind 0 goes on with a deadline. Kinds 1 to 6 go on with the numbers of the
 * highest start and the highest stop, and then:
 *
 * <ul>
 *   <li>1: the time at which it is forgotten;
 *   <li>2 and 3: a countdown, and its successor if it has one;
 *   <li>4: the countdown that is delivered next, its tag, and parts;
 *   <li>5 and 6: parts, each behind its tag.
 * </ul>
 *
 * <p>Kinds 7 and 8 are a lease: a byte of flags, the claim's token as a name, and a record of kind 0, 2, 3 or 4.
 * {@link ByteWriter} has the forms of the values. A time takes 7 bytes.
 */
public final class RecordCodec {

    private static final int HAS_NEXT_STAGE = 1;
    private static final int BEGUN = 2;
    private static final int PROVISIONAL = 4;

    /** The tags of the parts that follow the header in the kinds without a fixed form. */
    private static final int CURRENT = 1;

    private static final int SUCCESSOR = 2;
    private static final int OWED = 3;
    private static final int DEAD_LETTER = 4;

    /** The number of the earliest start that the timer rests on. */
    private static final int RESTS_ON = 5;

    private static final int PAUSE_NUMBER = 6;
    private static final int RESUME_NUMBER = 7;

    /** The stage's name, its deadline, the attempts, and until when that status is shown. */
    private static final int FIRED = 8;

    private static final int FORGET_AT = 9;

    private RecordCodec() {}

    /** Returns null for an entry that needs no record: an empty or a plain one. */
    public static byte @Nullable [] encode(Entry entry) {
        RecordKind kind = RecordKind.of(entry);
        if (kind == RecordKind.PLAIN || entry.isForgotten(0)) {
            return null;
        }
        ByteWriter out = new ByteWriter(kind == RecordKind.NUMBERS ? 26 : 320);
        Lease lease = entry.lease();
        if (lease != null) {
            int flags = (lease.hasNextStage() ? HAS_NEXT_STAGE : 0)
                    | (lease.begun() ? BEGUN : 0)
                    | (lease.provisional() ? PROVISIONAL : 0);
            out.oneByte(RecordKind.HELD.code()).oneByte(flags).shortText(lease.token());
        }
        out.oneByte(kind.code()).sequence(entry.numbers.highestStart()).sequence(entry.numbers.highestStop());
        switch (kind) {
            case NUMBERS -> out.time(entry.forgetAt);
            case WAITING, LIMITED -> {
                CountdownCodec.write(requireNonNull(entry.current), out);
                if (entry.successor != null) {
                    CountdownCodec.write(entry.successor, out);
                }
            }
            default -> writeParts(entry, out);
        }
        return out.toBytes();
    }

    /** The head comes before its tag, and every other part after its tag. */
    private static void writeParts(Entry entry, ByteWriter out) {
        boolean isHead = entry.head() != null;
        for (Countdown countdown : entry.countdowns()) {
            int tag = countdown.isSame(entry.current)
                    ? CURRENT
                    : countdown.state == Countdown.State.DEAD ? DEAD_LETTER : OWED;
            if (isHead) {
                CountdownCodec.write(countdown, out);
                out.oneByte(tag);
            } else {
                CountdownCodec.write(countdown, out.oneByte(tag));
            }
            isHead = false;
        }
        if (entry.successor != null) {
            CountdownCodec.write(entry.successor, out.oneByte(SUCCESSOR));
        }
        entry.restsOn.ifPresent(number -> out.oneByte(RESTS_ON).compact(number));
        entry.numbers
                .highestPauseOrResume()
                .ifPresent(number -> out.oneByte(entry.numbers.pauses() ? PAUSE_NUMBER : RESUME_NUMBER)
                        .compact(number));
        Entry.Fired fired = entry.fired;
        if (fired != null) {
            out.oneByte(FIRED)
                    .shortText(fired.stage())
                    .time(fired.dueAt())
                    .compact(fired.attempts())
                    .time(fired.until());
        }
        if (entry.forgetAt != 0) {
            out.oneByte(FORGET_AT).time(entry.forgetAt);
        }
    }

    /** Throws a {@link RuntimeException} if the record is corrupt. */
    public static Entry decode(byte[] record, long leaseEndsAt) {
        ByteReader in = new ByteReader(record);
        RecordKind kind = RecordKind.withCode(in.oneByte());
        if (kind != RecordKind.CLAIMED && kind != RecordKind.HELD) {
            return read(kind, in);
        }
        int flags = in.oneByte();
        String token = requireNonNull(in.shortText());
        Entry entry = read(RecordKind.withCode(in.oneByte()), in);
        requireNonNull(entry.head()).lease = new Lease(
                token, leaseEndsAt, (flags & HAS_NEXT_STAGE) != 0, (flags & BEGUN) != 0, (flags & PROVISIONAL) != 0);
        return entry;
    }

    static Entry plain(long dueAt) {
        Entry entry = new Entry();
        entry.current = new Countdown();
        entry.current.dueAt = dueAt;
        return entry;
    }

    private static Entry read(RecordKind kind, ByteReader in) {
        if (kind == RecordKind.PLAIN) {
            return plain(in.time());
        }
        Entry entry = new Entry();
        entry.numbers = new Numbers(in.sequence(), in.sequence(), OptionalLong.empty(), false);
        switch (kind) {
            case NUMBERS -> entry.forgetAt = in.time();
            case WAITING, LIMITED -> {
                entry.current = CountdownCodec.read(in);
                entry.restsOn = entry.current.sequence;
                entry.successor = in.hasMore() ? CountdownCodec.read(in) : null;
            }
            case HEADED -> {
                Countdown head = CountdownCodec.read(in);
                add(entry, in.oneByte(), head);
            }
            case OVER, OTHER -> {}
            default -> throw new IllegalArgumentException("A lease is behind a lease.");
        }
        while (in.hasMore()) {
            readPart(entry, in.oneByte(), in);
        }
        return entry;
    }

    private static void readPart(Entry entry, int tag, ByteReader in) {
        Numbers numbers = entry.numbers;
        switch (tag) {
            case RESTS_ON -> entry.restsOn = OptionalLong.of(in.compact());
            case PAUSE_NUMBER, RESUME_NUMBER ->
                entry.numbers = new Numbers(
                        numbers.highestStart(),
                        numbers.highestStop(),
                        OptionalLong.of(in.compact()),
                        tag == PAUSE_NUMBER);
            case FIRED -> entry.fired = new Entry.Fired(in.shortText(), in.time(), (int) in.compact(), in.time());
            case FORGET_AT -> entry.forgetAt = in.time();
            default -> add(entry, tag, CountdownCodec.read(in));
        }
    }

    private static void add(Entry entry, int tag, Countdown countdown) {
        switch (tag) {
            case CURRENT -> entry.current = countdown;
            case SUCCESSOR -> entry.successor = countdown;
            case OWED -> entry.owed.add(countdown);
            case DEAD_LETTER -> entry.deadLetters.add(countdown);
            default -> throw new IllegalArgumentException("A record has the unknown part " + tag + ".");
        }
    }
}
