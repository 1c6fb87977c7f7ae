/** The store on Redis: keys, connections, script calls and the write coalescer. */
@NullMarked
package io.github.sessiontimer.internal.store.redis;

import org.jspecify.annotations.NullMarked;
