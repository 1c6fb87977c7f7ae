package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;

/**
 * Is told the result of each of the application's calls. It runs on every start and stop, so it must be quick and must
 * not throw.
 */
public interface CallObserver {

    CallObserver NONE = new CallObserver() {};

    default void started(String timer, StartResult result) {}

    default void stopped(String timer, StopResult result) {}

    /** The store has failed a call on this timer. */
    default void callFailed(String timer) {}
}
