/** Finds, checks and calls the application's listeners. */
@NullMarked
package io.github.sessiontimer.internal.listener;

import org.jspecify.annotations.NullMarked;
