/** Turns entries into the bytes and scores of format 2, and back. docs/storage.md has the keys. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.format;

import org.jspecify.annotations.NullMarked;
