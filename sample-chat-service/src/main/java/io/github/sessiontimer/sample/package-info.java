/** A chat desk on Session Timer. */
@NullMarked
package io.github.sessiontimer.sample;

import org.jspecify.annotations.NullMarked;
