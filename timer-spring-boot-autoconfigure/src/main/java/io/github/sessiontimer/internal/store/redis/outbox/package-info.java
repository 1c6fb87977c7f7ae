/** The outbox's part of the store on Redis. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.outbox;

import org.jspecify.annotations.NullMarked;
