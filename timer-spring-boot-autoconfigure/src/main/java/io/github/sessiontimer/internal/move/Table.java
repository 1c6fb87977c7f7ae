package io.github.sessiontimer.internal.move;

import java.nio.ByteBuffer;

/**
 * A hash or a sorted set of the old layout, in which a name has a value or a score.
 *
 * @param key what follows the shard's tag in the key
 * @param escaped whether each name stands behind {@link #ESCAPE} there
 */
record Table(String key, boolean sorted, boolean escaped) {

    /** No UTF-8 text has this byte, and so no session id. */
    static final byte ESCAPE = (byte) 0xFF;

    static Table hash(String key) {
        return new Table(key, false, false);
    }

    static Table sortedSet(String key) {
        return new Table(key, true, false);
    }

    byte[] stored(byte[] name) {
        return escaped
                ? ByteBuffer.allocate(name.length + 1).put(ESCAPE).put(name).array()
                : name;
    }
}
