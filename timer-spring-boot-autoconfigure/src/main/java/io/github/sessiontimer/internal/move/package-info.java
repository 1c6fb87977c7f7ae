/** Moves a namespace's timers from one layout to another: from format 1, or to another number of shards. */
@NullMarked
package io.github.sessiontimer.internal.move;

import org.jspecify.annotations.NullMarked;
