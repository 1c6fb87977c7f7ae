/** Carries a start's trace context and baggage to its deliveries. */
@NullMarked
package io.github.sessiontimer.internal.tracing;

import org.jspecify.annotations.NullMarked;
