/** The Actuator endpoint: its routes, what they read and change, and their answers. */
@NullMarked
package io.github.sessiontimer.internal.endpoint;

import org.jspecify.annotations.NullMarked;
