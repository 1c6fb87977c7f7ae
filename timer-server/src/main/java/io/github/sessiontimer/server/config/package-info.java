/** Reads and checks the keys under {@code timer-server}. */
@NullMarked
package io.github.sessiontimer.server.config;

import org.jspecify.annotations.NullMarked;
