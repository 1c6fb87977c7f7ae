/**
 * What the parts of an engine share: its timers' queues, its deliveries, and when each shard needs a poll. One lock
 * guards all of it.
 */
@NullMarked
package io.github.sessiontimer.internal.engine.state;

import org.jspecify.annotations.NullMarked;
