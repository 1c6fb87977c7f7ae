/** Hosts that keep orders in PostgreSQL, with a timer for each. They run on the classpath of peers/db-scheduler. */
@NullMarked
package io.github.sessiontimer.benchmarks.orders;

import org.jspecify.annotations.NullMarked;
