package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.concurrent.ThreadFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.util.function.SingletonSupplier;

/** Joins the configured calendars with the application's resolver beans. */
final class CalendarBeans {

    private CalendarBeans() {}

    /** Without a resolver, a timer whose {@code hours} are not configured stops start-up. */
    static Calendars calendars(Settings settings, ApplicationContext context, ThreadFactory threads) {
        Calendars calendars = new Calendars(
                settings.businessHours(),
                SingletonSupplier.of(() -> context.getBeanProvider(BusinessHoursResolver.class)
                        .orderedStream()
                        .toList())::obtain,
                settings.commandTimeout(),
                threads);
        if (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(context, BusinessHoursResolver.class).length > 0) {
            return calendars;
        }
        for (TimerDefinition timer : settings.timers()) {
            String hours = timer.hours();
            if (hours != null && !settings.businessHours().containsKey(hours)) {
                throw new SetupException(
                        "'session-timer.timers.%s.hours: %s' names unknown business hours. %s"
                                .formatted(timer.name(), hours, calendars.declared()),
                        "Correct or declare the name, or add a BusinessHoursResolver bean that knows it.");
            }
        }
        return calendars;
    }
}
