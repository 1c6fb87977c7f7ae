/** Delivers timeouts by the Standard Webhooks specification. */
@NullMarked
package io.github.sessiontimer.server.webhook;

import org.jspecify.annotations.NullMarked;
