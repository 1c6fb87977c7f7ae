/** Logs failures of handlers and of the store, without flooding the log. */
@NullMarked
package io.github.sessiontimer.internal.engine.log;

import org.jspecify.annotations.NullMarked;
