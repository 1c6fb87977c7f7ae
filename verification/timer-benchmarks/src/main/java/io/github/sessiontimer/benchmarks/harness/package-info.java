/** Starts servers and subjects, runs the scenarios in rounds, and checks what was delivered. */
@NullMarked
package io.github.sessiontimer.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
