/** How an instance finds out that its store has come back empty, or with older data. */
@NullMarked
package io.github.sessiontimer.internal.store.loss;

import org.jspecify.annotations.NullMarked;
