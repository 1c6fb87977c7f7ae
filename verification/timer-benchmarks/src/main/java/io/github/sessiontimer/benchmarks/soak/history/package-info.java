/** What happened in a run, and its files. Times are microseconds of the host's clock, which Redis reads too. */
@NullMarked
package io.github.sessiontimer.benchmarks.soak.history;

import org.jspecify.annotations.NullMarked;
