package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** A list that a script returned, read by position. */
public record Reply(List<?> values) {

    public Reply withFirst(Object value) {
        List<Object> changed = new ArrayList<>(values);
        changed.set(0, value);
        return new Reply(changed);
    }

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

    public String text(int index) {
        return new String((byte[]) values.get(index), UTF_8);
    }

    /** Reads this list, whose elements are all text. */
    public List<String> texts() {
        return IntStream.range(0, size()).mapToObj(this::text).toList();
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
