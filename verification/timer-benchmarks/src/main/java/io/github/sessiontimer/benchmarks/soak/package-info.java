/** Runs instances under load, injects faults, and has the history checked. docs/reliability.md gives the method. */
@NullMarked
package io.github.sessiontimer.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
