/** The whole public API. Begin at {@link io.github.sessiontimer.SessionTimerService}. */
@NullMarked
package io.github.sessiontimer;

import org.jspecify.annotations.NullMarked;
