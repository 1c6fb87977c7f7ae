/** Reads {@code session-timer.*} and wires the beans. Only the auto-configuration's name is API, for excluding it. */
@NullMarked
package io.github.sessiontimer.autoconfigure;

import org.jspecify.annotations.NullMarked;
