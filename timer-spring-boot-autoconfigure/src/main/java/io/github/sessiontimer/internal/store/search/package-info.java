/** Where entries stand in a store's schedule and lists, and how it finds and counts them. */
@NullMarked
package io.github.sessiontimer.internal.store.search;

import org.jspecify.annotations.NullMarked;
