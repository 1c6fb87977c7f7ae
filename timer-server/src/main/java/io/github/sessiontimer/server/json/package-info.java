/** JSON and durations, as requests and webhooks have them. */
@NullMarked
package io.github.sessiontimer.server.json;

import org.jspecify.annotations.NullMarked;
