/** Metrics, observations and health. Each class loads only if the host has the library it needs. */
@NullMarked
package io.github.sessiontimer.internal.observability;

import org.jspecify.annotations.NullMarked;
