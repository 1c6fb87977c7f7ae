/** Carries the changes of committed transactions from the database to the store. */
@NullMarked
package io.github.sessiontimer.internal.outbox;

import org.jspecify.annotations.NullMarked;
