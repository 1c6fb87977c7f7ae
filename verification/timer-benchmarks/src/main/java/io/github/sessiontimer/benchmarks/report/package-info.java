/** Keeps raw figures, and turns them into ratios, tables and charts. */
@NullMarked
package io.github.sessiontimer.benchmarks.report;

import org.jspecify.annotations.NullMarked;
