/** Sends starts, stops and other calls in batches, and keeps a failed call from taking effect later. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.write;

import org.jspecify.annotations.NullMarked;
