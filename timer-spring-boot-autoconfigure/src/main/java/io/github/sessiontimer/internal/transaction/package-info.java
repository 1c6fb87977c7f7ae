/** Ties a change of timers to the host's transaction. */
@NullMarked
package io.github.sessiontimer.internal.transaction;

import org.jspecify.annotations.NullMarked;
