/** Checks what callers pass in, and turns payloads into bytes and back. */
@NullMarked
package io.github.sessiontimer.internal.input;

import org.jspecify.annotations.NullMarked;
