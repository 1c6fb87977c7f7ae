/** Starts and stops the engine with the application. */
@NullMarked
package io.github.sessiontimer.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
