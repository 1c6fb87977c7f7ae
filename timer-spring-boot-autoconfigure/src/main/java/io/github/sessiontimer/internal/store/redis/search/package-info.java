/** Lists, counts and histories on Redis, and the upkeep of the index that lists need. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.search;

import org.jspecify.annotations.NullMarked;
