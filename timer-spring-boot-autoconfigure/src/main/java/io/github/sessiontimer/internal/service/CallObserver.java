package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;

/** Hears how the application's calls end. Called on its hottest path, so it must be quick and must not throw. */
public interface CallObserver {

    CallObserver NONE = new CallObserver() {};

    default void started(String timer, StartResult result) {}

    default void stopped(String timer, StopResult result) {}

    /** The store has failed a call on this timer. */
    default void callFailed(String timer) {}
}
