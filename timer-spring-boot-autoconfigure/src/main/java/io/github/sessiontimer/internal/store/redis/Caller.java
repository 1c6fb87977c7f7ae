package io.github.sessiontimer.internal.store.redis;

import org.jspecify.annotations.Nullable;

/**
 * A thread that has nothing to do but wait for its call, and so may take the {@link Shortcut}.
 *
 * @param givesUpAt a {@link System#nanoTime()}
 */
record Caller(Thread thread, long givesUpAt) {

    /** The superclass of virtual threads, by its name: Java 17 has no {@code isVirtual}. */
    private static final String VIRTUAL = "java.lang.BaseVirtualThread";

    /** Returns null for a virtual thread, which would hold on to its carrier for the whole round trip. */
    static @Nullable Caller current(long givesUpAt) {
        Thread thread = Thread.currentThread();
        Class<?> parent = thread.getClass().getSuperclass();
        return parent != null && parent.getName().equals(VIRTUAL) ? null : new Caller(thread, givesUpAt);
    }

    /** A call that had to wait for anything goes on in another thread, which must not block. */
    boolean isHere() {
        return Thread.currentThread().equals(thread);
    }
}
