/** Runs handlers on worker threads, and keeps the leases of what the instance holds. */
@NullMarked
package io.github.sessiontimer.internal.engine.workers;

import org.jspecify.annotations.NullMarked;
