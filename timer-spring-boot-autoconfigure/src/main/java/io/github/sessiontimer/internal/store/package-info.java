/**
 * Where entries are kept. A store reads entries, has the model change them, and writes them if they are unchanged.
 * Times are microseconds since the epoch on the store's clock, and spans of time are microseconds, unless they have a
 * type that says otherwise.
 */
@NullMarked
package io.github.sessiontimer.internal.store;

import org.jspecify.annotations.NullMarked;
