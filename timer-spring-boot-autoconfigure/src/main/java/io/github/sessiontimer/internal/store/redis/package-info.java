/** {@code TimerStore} on Redis. It puts the packages below together, and has the polls, the hints and the counts. */
@NullMarked
package io.github.sessiontimer.internal.store.redis;

import org.jspecify.annotations.NullMarked;
