/** The Spring Boot application that the soak runs, written against the public API alone. */
@NullMarked
package io.github.sessiontimer.benchmarks.soak.instance;

import org.jspecify.annotations.NullMarked;
