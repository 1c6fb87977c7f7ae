/** Wires the beans. Only the auto-configurations' names are API, for excluding them. */
@NullMarked
package io.github.sessiontimer.autoconfigure;

import org.jspecify.annotations.NullMarked;
