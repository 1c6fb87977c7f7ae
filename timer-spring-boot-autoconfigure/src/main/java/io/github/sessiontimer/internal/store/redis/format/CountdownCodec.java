package io.github.sessiontimer.internal.store.redis.format;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes one countdown of a record, without its lease. Scripts read what comes before the body, and only copy that.
 * Times in the body count from an anchor, so a script can give a start that was encoded beforehand the time of Redis.
 *
 * <p>A countdown has two times, the anchor and the deadline; three names, of its stage, its group and its attached payload;
 * and a body behind its length in 3 bytes. An empty stage is the first one of whoever handles the timer. The body is a
 * varint with a bit for each {@link Field} that is present, and then those fields in order. Numbers in it are varints.
 *
 * <p>Under {@code stages-from: start}, the deadlines of the stages after the first come before that varint. Each is a name,
 * a byte that is 1 if it counts from the anchor, and 8 bytes with a sign; an empty name ends them. The name {@code ?} stands
 * for deadlines that the next list has to work out.
 */
public final class CountdownCodec {

    /** What a body can have, in its order. Each has the bit of its place in the mask that the body begins with. */
    private enum Field {
        SEQUENCE,
        PAYLOAD,
        HOURS,
        /** The time from which the deadline was counted in business hours, and the open time counted. */
        SPAN,
        /** Since when it has been running, and how long it had run before. If absent, the time of SPAN and 0. */
        ORIGIN,
        TRACE,
        /** How many, and then each name with its {@code after}, or -1 if it is skipped. */
        OWN_STAGES,
        LIFETIME_END,
        CUT_BY_LIFETIME,
        /** The start's own timeout, for {@code overdue.action: postpone}. */
        OWN_TIMEOUT,
        /** Orders the equal deadlines of an {@code ordered} timer. */
        TICKET,
        /** The deadline is then this time plus the open time that is left. */
        PAUSED_AT,
        /** The deliveries that have ended, and how many of them were the handler's failure. */
        ATTEMPTS,
        /** When it is retried. */
        RETRYING,
        /** When it became a dead letter. */
        DEAD,
        ERROR,
        ATTACHED_ERROR,
        /** It waits for an instance that listens to its stage. This and the next three are flags. */
        PARKED,
        SNOOZED,
        HANDLED,
        ENDS_WITH_STAGE,
        /** The time until which it waited behind an owed delivery. */
        HELD_UP_UNTIL,
        OCCURRENCE,
        /** The time used at which the occurrence is due. */
        USED_WHEN_DUE,
        /** A flag: missed occurrences were passed over for it. */
        CAUGHT_UP,
        /** A flag: SPAN does not stand in for ORIGIN. */
        NO_ORIGIN;

        @SuppressWarnings("EnumOrdinal") // The order is part of the format, and StoredFormatTest holds it.
        long bit() {
            return 1L << ordinal();
        }

        long bitIf(boolean present) {
            return present ? bit() : 0;
        }

        boolean isIn(long mask) {
            return (mask & bit()) != 0;
        }
    }

    private static final List<Field> FIELDS = List.of(Field.values());
    private static final int BODY_LENGTH_BYTES = 3;

    /** The bit of a body's length which says that it begins with the stages' deadlines. Scripts read those. */
    private static final int HAS_STAGE_DEADLINES = 1 << 23;

    private CountdownCodec() {}

    static void write(Countdown countdown, ByteWriter out) {
        out.time(countdown.dueAt).time(countdown.dueAt).raw(afterTimes(countdown, countdown.dueAt, Set.of()));
    }

    /**
     * Returns all of the countdown that follows its anchor and its deadline.
     *
     * @param movingStages those whose deadlines count from the anchor
     */
    public static byte[] afterTimes(Countdown countdown, long anchor, Set<String> movingStages) {
        byte[] body = body(countdown, anchor, movingStages);
        return new ByteWriter(64 + body.length)
                .shortText(countdown.stage)
                .shortText(countdown.group)
                .shortText(Attachments.nameOf(countdown.payload, countdown))
                .number(body.length | (countdown.stageDeadlines.isEmpty() ? 0 : HAS_STAGE_DEADLINES), BODY_LENGTH_BYTES)
                .raw(body)
                .toBytes();
    }

    /** Returns whether it has nothing but a deadline. */
    static boolean isPlain(Countdown countdown) {
        return countdown.stage == null
                && countdown.group == null
                && countdown.payload == null
                && countdown.stageDeadlines.isEmpty()
                && maskOf(countdown) == 0;
    }

    private static long maskOf(Countdown c) {
        boolean attachesError = Attachments.nameOf(c.error, c) != null;
        return Field.SEQUENCE.bitIf(c.sequence.isPresent())
                | Field.PAYLOAD.bitIf(c.payload != null && Attachments.nameOf(c.payload, c) == null)
                | Field.HOURS.bitIf(c.hours != null)
                | Field.SPAN.bitIf(c.spanBegan.isPresent())
                | Field.ORIGIN.bitIf(c.origin.isPresent() && !(c.origin.equals(c.spanBegan) && c.usedBeforeOrigin == 0))
                | Field.TRACE.bitIf(c.trace != null)
                | Field.OWN_STAGES.bitIf(!c.ownStages.isEmpty())
                | Field.LIFETIME_END.bitIf(c.lifetimeEnd.isPresent())
                | Field.CUT_BY_LIFETIME.bitIf(c.cutByLifetime)
                | Field.OWN_TIMEOUT.bitIf(c.ownTimeout.isPresent())
                | Field.TICKET.bitIf(c.ticket != 0)
                | Field.PAUSED_AT.bitIf(c.isPaused())
                | Field.ATTEMPTS.bitIf(c.attempts != 0 || c.failures != 0)
                | Field.RETRYING.bitIf(c.state == Countdown.State.RETRYING)
                | Field.DEAD.bitIf(c.state == Countdown.State.DEAD)
                | Field.ERROR.bitIf(c.error != null && !attachesError)
                | Field.ATTACHED_ERROR.bitIf(attachesError)
                | Field.PARKED.bitIf(c.parked)
                | Field.SNOOZED.bitIf(c.snoozed)
                | Field.HANDLED.bitIf(c.handled)
                | Field.ENDS_WITH_STAGE.bitIf(c.endsWithStage)
                | Field.HELD_UP_UNTIL.bitIf(c.heldUpUntil.isPresent())
                | Field.OCCURRENCE.bitIf(c.occurrence != 1)
                | Field.USED_WHEN_DUE.bitIf(c.usedWhenDue.isPresent())
                | Field.CAUGHT_UP.bitIf(c.caughtUp)
                | Field.NO_ORIGIN.bitIf(c.origin.isEmpty() && c.spanBegan.isPresent());
    }

    private static byte[] body(Countdown c, long anchor, Set<String> movingStages) {
        long mask = maskOf(c);
        ByteWriter out = new ByteWriter(Field.PAYLOAD.isIn(mask) ? 320 : 32);
        if (!c.stageDeadlines.isEmpty()) {
            new TreeMap<>(c.stageDeadlines).forEach((stage, deadline) -> {
                boolean moves = movingStages.contains(stage);
                out.shortText(stage).oneByte(moves ? 1 : 0).number(deadline - (moves ? anchor : 0), Long.BYTES);
            });
            out.shortText(null);
        }
        out.compact(mask);
        for (Field field : FIELDS) {
            if (field.isIn(mask)) {
                writeField(field, c, anchor, out);
            }
        }
        return out.toBytes();
    }

    private static void writeField(Field field, Countdown c, long anchor, ByteWriter out) {
        switch (field) {
            case SEQUENCE -> out.compact(c.sequence.orElseThrow());
            case PAYLOAD -> out.sized(bytesOf(c.payload));
            case HOURS -> out.text(requireNonNull(c.hours));
            case SPAN -> out.compact(c.spanBegan.orElseThrow() - anchor).compact(c.span);
            case ORIGIN -> out.compact(c.origin.orElseThrow() - anchor).compact(c.usedBeforeOrigin);
            case TRACE -> out.text(requireNonNull(c.trace));
            case OWN_STAGES -> {
                out.compact(c.ownStages.afters().size());
                new TreeMap<>(c.ownStages.afters())
                        .forEach((stage, after) -> out.text(stage).compact(after));
            }
            case LIFETIME_END -> out.compact(c.lifetimeEnd.orElseThrow() - anchor);
            case OWN_TIMEOUT -> out.compact(c.ownTimeout.orElseThrow());
            case TICKET -> out.compact(c.ticket);
            case PAUSED_AT -> out.compact(c.pausedAt.orElseThrow() - anchor);
            case ATTEMPTS -> out.compact(c.attempts).compact(c.failures);
            case RETRYING -> out.compact(c.retryAt - anchor);
            case DEAD -> out.compact(c.diedAt - anchor);
            case ERROR -> out.sized(bytesOf(c.error));
            case ATTACHED_ERROR -> out.text(requireNonNull(Attachments.nameOf(c.error, c)));
            case HELD_UP_UNTIL -> out.compact(c.heldUpUntil.orElseThrow() - anchor);
            case OCCURRENCE -> out.compact(c.occurrence);
            case USED_WHEN_DUE -> out.compact(c.usedWhenDue.orElseThrow());
            case CUT_BY_LIFETIME, PARKED, SNOOZED, HANDLED, ENDS_WITH_STAGE, CAUGHT_UP, NO_ORIGIN -> {}
        }
    }

    private static byte[] bytesOf(@Nullable Blob blob) {
        return requireNonNull(requireNonNull(blob).bytes());
    }

    static Countdown read(ByteReader in) {
        Countdown countdown = new Countdown();
        long anchor = in.time();
        countdown.dueAt = in.time();
        countdown.stage = in.shortText();
        countdown.group = in.shortText();
        String attachment = in.shortText();
        countdown.payload = attachment == null ? null : new Blob(null, attachment);
        long length = in.number(BODY_LENGTH_BYTES);
        ByteReader body = new ByteReader(in.raw(length & ~HAS_STAGE_DEADLINES));
        if ((length & HAS_STAGE_DEADLINES) != 0) {
            Map<String, Long> deadlines = new HashMap<>(4);
            for (String stage = body.shortText(); stage != null; stage = body.shortText()) {
                deadlines.put(stage, (body.oneByte() == 0 ? 0 : anchor) + body.number(Long.BYTES));
            }
            countdown.stageDeadlines = Map.copyOf(deadlines);
        }
        long mask = body.compact();
        for (Field field : FIELDS) {
            if (field.isIn(mask)) {
                readField(field, countdown, anchor, body);
            }
        }
        if (body.hasMore() || mask >>> FIELDS.size() != 0) {
            throw new IllegalArgumentException("A countdown has unknown fields.");
        }
        return countdown;
    }

    private static void readField(Field field, Countdown c, long anchor, ByteReader in) {
        switch (field) {
            case SEQUENCE -> c.sequence = OptionalLong.of(in.compact());
            case PAYLOAD -> c.payload = Blob.of(in.sized());
            case HOURS -> c.hours = in.text();
            case SPAN -> {
                c.spanBegan = OptionalLong.of(anchor + in.compact());
                c.span = in.compact();
                // Mostly the two are the same, which then takes no bytes.
                c.origin = c.spanBegan;
            }
            case ORIGIN -> {
                c.origin = OptionalLong.of(anchor + in.compact());
                c.usedBeforeOrigin = in.compact();
            }
            case TRACE -> c.trace = in.text();
            case OWN_STAGES -> {
                Map<String, Long> afters = new HashMap<>();
                for (long left = in.compact(); left > 0; left--) {
                    afters.put(in.text(), in.compact());
                }
                c.ownStages = new OwnStages(afters);
            }
            case LIFETIME_END -> c.lifetimeEnd = OptionalLong.of(anchor + in.compact());
            case CUT_BY_LIFETIME -> c.cutByLifetime = true;
            case OWN_TIMEOUT -> c.ownTimeout = OptionalLong.of(in.compact());
            case TICKET -> c.ticket = in.compact();
            case PAUSED_AT -> c.pausedAt = OptionalLong.of(anchor + in.compact());
            case ATTEMPTS -> {
                c.attempts = (int) in.compact();
                c.failures = (int) in.compact();
            }
            case RETRYING -> {
                c.state = Countdown.State.RETRYING;
                c.retryAt = anchor + in.compact();
            }
            case DEAD -> {
                c.state = Countdown.State.DEAD;
                c.diedAt = anchor + in.compact();
            }
            case ERROR -> c.error = Blob.of(in.sized());
            case ATTACHED_ERROR -> c.error = new Blob(null, in.text());
            case OCCURRENCE -> c.occurrence = (int) in.compact();
            case USED_WHEN_DUE -> c.usedWhenDue = OptionalLong.of(in.compact());
            case CAUGHT_UP -> c.caughtUp = true;
            case NO_ORIGIN -> c.origin = OptionalLong.empty();
            case PARKED -> c.parked = true;
            case SNOOZED -> c.snoozed = true;
            case HANDLED -> c.handled = true;
            case ENDS_WITH_STAGE -> c.endsWithStage = true;
            case HELD_UP_UNTIL -> c.heldUpUntil = OptionalLong.of(anchor + in.compact());
        }
    }
}
