/** The calendars of business hours: finds them by name, and answers a call's questions from them. */
@NullMarked
package io.github.sessiontimer.internal.hours;

import org.jspecify.annotations.NullMarked;
