/** Marks on Redis, beyond what a batch of calls does with them. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.marks;

import org.jspecify.annotations.NullMarked;
