package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.Set;

/**
 * A declared timer, and the stages of it that this instance handles. With none, the engine claims nothing of the
 * timer, but still sweeps what has been remembered long enough.
 */
public record Subscription(TimerDefinition timer, Set<String> stages) {}
