package io.github.sessiontimer.internal.engine.host;

/** Hears what the engine does. Called on hot paths and I/O threads, so it must be quick and must not throw. */
public interface EngineObserver {

    EngineObserver NONE = new EngineObserver() {};

    /** The handler of a timeout's first delivery begins, this long after the deadline. */
    default void began(String timer, long latenessNanos) {}

    /** A handler has returned or thrown. */
    default void ran(String timer, long handlerNanos) {}

    default void ended(String timer, String stage, Outcome outcome) {}

    /** A poll, a look or a renewal has failed. */
    default void storeFailed(String timer) {}

    /** The store has come back empty, or with older data. */
    default void timersLost() {}
}
