package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list that a script returned, read by position. */
public record Reply(List<?> values) {

    public int size() {
        return values.size();
    }

    public long number(int index) {
        return (Long) values.get(index);
    }

    /** Scripts write -1 for a number that is absent. */
    public OptionalLong optionalNumber(int index) {
        return number(index) < 0 ? OptionalLong.empty() : OptionalLong.of(number(index));
    }

    /** Reads a sorted set's score, which Redis may print with an exponent. */
    public long score(int index) {
        long score = 0;
        for (byte digit : (byte[]) values.get(index)) {
            if (digit < '0' || digit > '9') {
                return (long) Double.parseDouble(text(index));
            }
            score = score * 10 + (digit - '0');
        }
        return score;
    }

    public String text(int index) {
        return new String((byte[]) values.get(index), UTF_8);
    }

    /** Scripts write the empty string for a text that is absent. */
    @Nullable
    public String optionalText(int index) {
        String text = text(index);
        return text.isEmpty() ? null : text;
    }

    /** Scripts write a number for bytes that are absent. */
    public byte @Nullable [] optionalBytes(int index) {
        return values.get(index) instanceof byte[] bytes ? bytes : null;
    }

    public byte[] bytes(int index) {
        return (byte[]) values.get(index);
    }

    public boolean isList(int index) {
        return values.get(index) instanceof List;
    }

    /** Reads a list whose elements are lists. */
    public List<Reply> lists(int index) {
        Reply outer = list(index);
        return IntStream.range(0, outer.size()).mapToObj(outer::list).toList();
    }

    public Reply list(int index) {
        return new Reply((List<?>) values.get(index));
    }
}
