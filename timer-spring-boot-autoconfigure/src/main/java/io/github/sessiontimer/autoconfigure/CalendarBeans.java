package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.Calendars;
import java.util.concurrent.ThreadFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.util.function.SingletonSupplier;

/** Joins the configured calendars with the application's resolver beans. */
final class CalendarBeans {

    private CalendarBeans() {}

    static boolean hasResolver(ApplicationContext context) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(context, BusinessHoursResolver.class).length > 0;
    }

    static Calendars calendars(Settings settings, ApplicationContext context, ThreadFactory threads) {
        return new Calendars(
                settings.businessHours(),
                SingletonSupplier.of(() -> context.getBeanProvider(BusinessHoursResolver.class)
                        .orderedStream()
                        .toList())::obtain,
                settings.commandTimeout(),
                threads);
    }
}
