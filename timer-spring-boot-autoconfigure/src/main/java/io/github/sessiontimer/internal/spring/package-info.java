/** Joins the store and the engine to a Spring application: the service, payloads, listeners and the lifecycle. */
@NullMarked
package io.github.sessiontimer.internal.spring;

import org.jspecify.annotations.NullMarked;
