/** Takes timers over from an application's own sorted set, while its old instances still use that set. */
@NullMarked
package io.github.sessiontimer.internal.adoption;

import org.jspecify.annotations.NullMarked;
