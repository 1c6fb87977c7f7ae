/** The outbox's table: its schema, its SQL and the format of its rows. */
@NullMarked
package io.github.sessiontimer.internal.outbox.table;

import org.jspecify.annotations.NullMarked;
