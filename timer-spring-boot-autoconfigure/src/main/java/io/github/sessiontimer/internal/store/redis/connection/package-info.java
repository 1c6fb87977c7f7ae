/** Finds and connects to Redis servers, and sorts their failures. Knows nothing of timers. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.connection;

import org.jspecify.annotations.NullMarked;
