/** What an instance exchanges with a store to claim timeouts and to end their deliveries. */
@NullMarked
package io.github.sessiontimer.internal.store.poll;

import org.jspecify.annotations.NullMarked;
