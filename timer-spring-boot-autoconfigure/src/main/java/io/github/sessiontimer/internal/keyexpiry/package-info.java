/** Turns the expiry of keys into timeouts, once over all instances, and reports when nobody listened. */
@NullMarked
package io.github.sessiontimer.internal.keyexpiry;

import org.jspecify.annotations.NullMarked;
