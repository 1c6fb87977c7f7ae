package io.github.sessiontimer.internal.hours;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;

/** The application's calendars by name: those of its resolvers, and then those of its configuration. */
public final class Calendars {

    public static final Calendars NONE = new Calendars(Map.of(), List::of);

    private final Map<String, BusinessHours> configured;
    private final Supplier<List<BusinessHoursResolver>> resolvers;

    /** The resolvers are fetched only when they are needed, so that they may themselves depend on the timers. */
    public Calendars(Map<String, BusinessHours> configured, Supplier<List<BusinessHoursResolver>> resolvers) {
        this.configured = configured;
        this.resolvers = resolvers;
    }

    /**
     * Returns the calendar with this name. It runs the application's resolvers, which may block, and whose exceptions
     * pass through.
     *
     * @throws IllegalArgumentException if there is none
     */
    public BusinessHours require(String name) {
        for (BusinessHoursResolver resolver : resolvers.get()) {
            BusinessHours resolved = resolver.resolve(name);
            if (resolved != null) {
                return resolved;
            }
        }
        BusinessHours hours = configured.get(name);
        if (hours == null) {
            String cause = resolvers.get().isEmpty()
                    ? "There is no BusinessHoursResolver bean"
                    : "The BusinessHoursResolver returned null";
            throw new IllegalArgumentException(
                    "Unknown business hours '%s'. %s. %s".formatted(name, cause, declared()));
        }
        return hours;
    }

    /**
     * Returns the calendar that a stored timer names. That it is missing is no fault of the caller's input.
     *
     * @throws SessionTimerException if there is none, or a resolver fails
     */
    public BusinessHours requireStored(String name) {
        try {
            return require(name);
        } catch (RuntimeException e) {
            throw new SessionTimerException(
                    "The timer counts in the business hours '" + name + "', which cannot be resolved.", e);
        }
    }

    /** Returns whether {@link #require} runs code of the application. */
    public boolean mayBlock() {
        return !resolvers.get().isEmpty();
    }

    /** Returns a sentence that lists the configured calendars. */
    public String declared() {
        return "Declared under session-timer.business-hours: %s."
                .formatted(configured.isEmpty() ? "none" : String.join(", ", new TreeSet<>(configured.keySet())));
    }
}
