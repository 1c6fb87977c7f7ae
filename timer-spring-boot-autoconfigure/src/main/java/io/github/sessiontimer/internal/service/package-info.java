/** Implements the API's calls on a store. */
@NullMarked
package io.github.sessiontimer.internal.service;

import org.jspecify.annotations.NullMarked;
