/**
 * The whole public API; its subpackages other than {@code test} are not API. Inject {@link
 * io.github.sessiontimer.SessionTimerService} to start and stop timers, and {@link
 * io.github.sessiontimer.SessionTimerAdmin} to operate them.
 */
@NullMarked
package io.github.sessiontimer;

import org.jspecify.annotations.NullMarked;
