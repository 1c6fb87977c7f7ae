/** Tests of timeouts without Redis or sleeps. Begin at {@link io.github.sessiontimer.test.AutoConfigureTestTimers}. */
@NullMarked
package io.github.sessiontimer.test;

import org.jspecify.annotations.NullMarked;
