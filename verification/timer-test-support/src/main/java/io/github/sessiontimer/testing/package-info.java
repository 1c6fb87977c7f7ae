/** Real Redis servers, child JVMs and network faults for tests. Everything runs on loopback. */
@NullMarked
package io.github.sessiontimer.testing;

import org.jspecify.annotations.NullMarked;
