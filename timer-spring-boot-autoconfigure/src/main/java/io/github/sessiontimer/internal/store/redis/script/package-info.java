/** Loads Lua scripts, encodes their requests and replies, and runs each call of one at most once. */
@NullMarked
package io.github.sessiontimer.internal.store.redis.script;

import org.jspecify.annotations.NullMarked;
