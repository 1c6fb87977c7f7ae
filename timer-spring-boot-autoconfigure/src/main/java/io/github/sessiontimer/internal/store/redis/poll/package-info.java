/** Claims timeouts on Redis, and hears when more fall due. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.poll;

import org.jspecify.annotations.NullMarked;
