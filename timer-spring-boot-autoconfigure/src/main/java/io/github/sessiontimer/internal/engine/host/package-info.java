/** What the engine asks of its host, and tells it. */
@NullMarked
package io.github.sessiontimer.internal.engine.host;

import org.jspecify.annotations.NullMarked;
