/** Reads and checks the keys under {@code session-timer}. */
@NullMarked
package io.github.sessiontimer.internal.config;

import org.jspecify.annotations.NullMarked;
