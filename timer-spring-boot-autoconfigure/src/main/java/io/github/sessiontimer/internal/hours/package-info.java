/** Finds the calendars of business hours by name. */
@NullMarked
package io.github.sessiontimer.internal.hours;

import org.jspecify.annotations.NullMarked;
