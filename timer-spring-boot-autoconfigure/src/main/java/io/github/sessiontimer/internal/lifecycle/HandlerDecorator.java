package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.internal.engine.host.TimeoutHandler;

/** A bean that wraps every delivery, on the worker's thread. The first in order is the outermost. */
@FunctionalInterface
public interface HandlerDecorator {

    TimeoutHandler decorate(TimeoutHandler handler);
}
