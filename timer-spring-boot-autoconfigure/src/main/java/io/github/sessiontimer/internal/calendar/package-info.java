/** What is inside a {@code BusinessHours}: its rules, the readers of their text and files, and the counting. */
@NullMarked
package io.github.sessiontimer.internal.calendar;

import org.jspecify.annotations.NullMarked;
