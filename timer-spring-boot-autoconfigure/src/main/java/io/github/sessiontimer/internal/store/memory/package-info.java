/** The transitions of the Redis store in plain Java, for one process. */
@NullMarked
package io.github.sessiontimer.internal.store.memory;

import org.jspecify.annotations.NullMarked;
