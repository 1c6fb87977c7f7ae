/** The process under measurement: it puts the same loads on any system, as the harness asks. */
@NullMarked
package io.github.sessiontimer.benchmarks.subject;

import org.jspecify.annotations.NullMarked;
