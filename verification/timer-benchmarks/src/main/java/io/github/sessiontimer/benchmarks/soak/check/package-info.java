/** Judges a history. It knows the promises, and none of the library's code. */
@NullMarked
package io.github.sessiontimer.benchmarks.soak.check;

import org.jspecify.annotations.NullMarked;
