package io.github.sessiontimer;

import org.jspecify.annotations.Nullable;

/**
 * A bean that supplies calendars by name, such as each tenant's from a database. It is asked before
 * {@code session-timer.business-hours}, each time a deadline is computed, so it should cache what is slow to read.
 * It runs on threads of the starter, several at once, and so outside the caller's transaction. A call waits for it at
 * most {@code session-timer.command-timeout}. Several such beans are asked in their order.
 */
@FunctionalInterface
public interface BusinessHoursResolver {

    /** Returns the calendar with this name, or null to leave the name to the configuration. */
    @Nullable
    BusinessHours resolve(String name);
}
