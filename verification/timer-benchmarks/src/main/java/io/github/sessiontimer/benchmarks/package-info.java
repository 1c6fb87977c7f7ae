/** Programs that measure the starter from outside, as a host uses it. */
@NullMarked
package io.github.sessiontimer.benchmarks;

import org.jspecify.annotations.NullMarked;
