package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.internal.store.redis.format.ByteWriter;

/** A list in a {@link Request} whose values are written as they are added, so that the thread which has them does that. */
public final class PackedList {

    final ByteWriter bytes;
    int size;

    public PackedList(int capacity) {
        this.bytes = new ByteWriter(capacity);
    }

    /** Takes what {@link Request#put} takes. */
    public PackedList add(Object value) {
        Request.write(value, bytes);
        size++;
        return this;
    }

    public PackedList addAll(PackedList other) {
        bytes.raw(other.bytes);
        size += other.size;
        return this;
    }
}
