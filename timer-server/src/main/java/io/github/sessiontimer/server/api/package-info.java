/** The routes by which clients call timers. */
@NullMarked
package io.github.sessiontimer.server.api;

import org.jspecify.annotations.NullMarked;
