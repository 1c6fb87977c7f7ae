/** The store's one extension point: marks, by which a change from outside is applied only once. */
@NullMarked
package io.github.sessiontimer.internal.store.marks;

import org.jspecify.annotations.NullMarked;
