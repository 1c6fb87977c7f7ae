/** The timers over HTTP. It stands on the starter's public API alone, and has no state and no rule of its own. */
@NullMarked
package io.github.sessiontimer.server;

import org.jspecify.annotations.NullMarked;
