/** Claims timeouts from a store and runs their handlers. Knows neither Spring nor Redis, and is given its time. */
@NullMarked
package io.github.sessiontimer.internal.engine;

import org.jspecify.annotations.NullMarked;
