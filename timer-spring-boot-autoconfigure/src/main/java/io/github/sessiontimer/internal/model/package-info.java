/**
 * Every rule of a timer, written once, with no Spring, Redis, threads or clock. {@link
 * io.github.sessiontimer.internal.model.Transition} is the way in. Times are microseconds since the epoch on the
 * store's clock, and spans of time are microseconds.
 */
@NullMarked
package io.github.sessiontimer.internal.model;

import org.jspecify.annotations.NullMarked;
