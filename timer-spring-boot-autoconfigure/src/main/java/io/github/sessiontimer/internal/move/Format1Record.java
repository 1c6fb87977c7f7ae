package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Numbers;
import io.github.sessiontimer.internal.model.StageDeadlines;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A record of format 1, or its successor. Its methods throw a {@link RuntimeException} if it is damaged. */
record Format1Record(Map<?, ?> fields) {

    /** A plain timer in its first delivery has its token and its deadline. */
    private static final Pattern PLAIN_LEASE = Pattern.compile("!(\\w+) ([\\d.e+]+)");

    private static final int MAX_NAME_BYTES = 255;

    /** Format 2 has seven bytes for a time, which last until the year 4253. */
    private static final long MAX_NUMBER = (1L << 56) - 1;

    static Format1Record of(byte[] record) {
        if (record.length == 0 || record[0] != '!') {
            return new Format1Record((Map<?, ?>) MessagePack.read(record));
        }
        Matcher lease = PLAIN_LEASE.matcher(new String(record, US_ASCII));
        if (!lease.matches()) {
            throw new IllegalArgumentException("It is no lease.");
        }
        long due = (long) Double.parseDouble(lease.group(2));
        return new Format1Record(Map.of("state", "firing", "token", lease.group(1), "due", due, "attempt", 1L));
    }

    /** A number is stored plus 2^63, in 20 digits. The empty string stands for none. */
    static OptionalLong sequenceOf(@Nullable String digits) {
        return digits == null || digits.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Long.parseUnsignedLong(digits) ^ Long.MIN_VALUE);
    }

    Entry toEntry(long leaseEndsAt, byte @Nullable [] payload, byte @Nullable [] successorsPayload) {
        Entry entry = new Entry();
        entry.numbers = new Numbers(sequence("high"), sequence("stopped"), OptionalLong.empty(), false);
        if (fields.containsKey("successor")) {
            entry.successor = new Format1Record((Map<?, ?>) fields.get("successor")).countdown(successorsPayload);
            entry.successor.pausedAt = number("paused");
        }
        switch (requireNonNull(text("state"))) {
            case "pending" -> entry.current = countdown(payload);
            case "retrying" -> entry.current = retrying(countdown(payload), required("at"));
            case "firing" -> entry.current = firing(countdown(payload), leaseEndsAt);
            case "dead" -> bury(entry, countdown(payload));
            case "ended" -> end(entry);
            default -> throw new IllegalArgumentException("Its state is unknown.");
        }
        if (entry.current != null || entry.successor != null) {
            entry.restsOn = sequence(fields.containsKey("opener") ? "opener" : "sequence");
        }
        return entry;
    }

    private Countdown countdown(byte @Nullable [] payload) {
        Countdown countdown = new Countdown();
        countdown.stage = name("stage");
        countdown.dueAt = required("due");
        countdown.attempts = count("attempt");
        countdown.failures = count("failures");
        countdown.pausedAt = number("paused");
        countdown.lifetimeEnd = number("limit");
        countdown.cutByLifetime = flag("capped") && countdown.lifetimeEnd.isPresent();
        countdown.ownTimeout = number("timeout");
        countdown.sequence = sequence("sequence");
        countdown.payload = fields.containsKey("size") ? Blob.of(payload == null ? new byte[0] : payload) : null;
        countdown.group = name("group");
        countdown.trace = text("trace");
        countdown.ownStages = ownStages();
        countdown.hours = text("hours");
        countdown.origin = number("origin");
        countdown.stageDeadlines = countdown.origin.isPresent() ? StageDeadlines.UNKNOWN : Map.of();
        countdown.usedBeforeOrigin = number("used").orElse(0);
        countdown.spanBegan = fields.containsKey("span") ? number("since") : OptionalLong.empty();
        countdown.span = number("span").orElse(0);
        countdown.ticket = number("ticket").orElse(0);
        countdown.parked = flag("parked");
        return countdown;
    }

    private static Countdown retrying(Countdown countdown, long retryAt) {
        countdown.state = Countdown.State.RETRYING;
        countdown.retryAt = retryAt;
        return countdown;
    }

    /** Format 1 counts an attempt when it begins, and forgets when a retry was due. */
    private Countdown firing(Countdown countdown, long leaseEndsAt) {
        String token = requireNonNull(name("token"));
        countdown.lease = new Lease(token, leaseEndsAt, flag("more"), flag("begun"), token.endsWith("P"));
        countdown.attempts = Math.max(0, countdown.attempts - 1);
        return countdown.attempts == 0 ? countdown : retrying(countdown, countdown.dueAt);
    }

    private void bury(Entry entry, Countdown letter) {
        letter.die(Objects.requireNonNullElse(text("error"), ""), required("at"));
        entry.deadLetters.add(letter);
        // A late stop must not have the same deadline delivered again.
        if (entry.successor != null && letter.hasDeadlineOf(entry.successor)) {
            entry.successor = null;
        }
    }

    private void end(Entry entry) {
        entry.forgetAt = Math.max(1, required("at"));
        if (fields.containsKey("fired")) {
            entry.fired = new Entry.Fired(name("stage"), required("due"), count("attempt"), required("fired"));
        }
    }

    /** They are text such as {@code close=120000000 warn=-1}. */
    private OwnStages ownStages() {
        String stages = text("stages");
        return stages == null || stages.isEmpty()
                ? OwnStages.NONE
                : new OwnStages(Arrays.stream(stages.split(" "))
                        .map(word -> word.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> Long.parseLong(pair[1]))));
    }

    private OptionalLong number(String field) {
        Long value = (Long) fields.get(field);
        if (value != null && (value < 0 || value > MAX_NUMBER)) {
            throw new IllegalArgumentException(field + " is out of range.");
        }
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    private long required(String field) {
        return number(field).orElseThrow();
    }

    private int count(String field) {
        return Math.toIntExact(number(field).orElse(0));
    }

    private OptionalLong sequence(String field) {
        return sequenceOf(text(field));
    }

    private boolean flag(String field) {
        return Boolean.TRUE.equals(fields.get(field));
    }

    private @Nullable String text(String field) {
        return (String) fields.get(field);
    }

    private @Nullable String name(String field) {
        String name = text(field);
        if (name != null && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(field + " is too long.");
        }
        return name == null || name.isEmpty() ? null : name;
    }
}
