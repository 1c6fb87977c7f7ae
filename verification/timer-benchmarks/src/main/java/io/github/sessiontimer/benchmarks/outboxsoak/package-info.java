/** The outbox's soak, with PostgreSQL as the truth. */
@NullMarked
package io.github.sessiontimer.benchmarks.outboxsoak;

import org.jspecify.annotations.NullMarked;
