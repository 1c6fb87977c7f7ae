/** Names a shard's keys, and prepares the shard for the other scripts. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.shard;

import org.jspecify.annotations.NullMarked;
