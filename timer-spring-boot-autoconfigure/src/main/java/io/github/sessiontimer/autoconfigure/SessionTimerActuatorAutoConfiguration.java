package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.endpoint.Actions;
import io.github.sessiontimer.internal.endpoint.Inspector;
import io.github.sessiontimer.internal.endpoint.OutboxInspector;
import io.github.sessiontimer.internal.endpoint.Reports;
import io.github.sessiontimer.internal.endpoint.SessionTimersEndpoint;
import io.github.sessiontimer.internal.endpoint.TrailingSlashRoute;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.observability.Boot3HealthIndicator;
import io.github.sessiontimer.internal.observability.Boot4HealthIndicator;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.internal.page.CsrfTokens;
import io.github.sessiontimer.internal.page.OperatorsPage;
import io.github.sessiontimer.internal.page.ReactiveCsrfTokens;
import io.github.sessiontimer.internal.page.ServletCsrfTokens;
import io.github.sessiontimer.internal.service.KnownTimers;
import io.github.sessiontimer.internal.store.TimerStore;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the health indicator, in the types of whichever Spring Boot runs it, and the endpoint with the operators' page. */
@AutoConfiguration(after = SessionTimerAutoConfiguration.class)
@ConditionalOnSessionTimers
public final class SessionTimerActuatorAutoConfiguration {

    private static final String INDICATOR = "sessionTimerHealthIndicator";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
    @ConditionalOnEnabledHealthIndicator("session-timer")
    static class Boot3Health {

        @Bean(INDICATOR)
        @ConditionalOnMissingBean(name = INDICATOR)
        Boot3HealthIndicator indicator(EngineLifecycle lifecycle, Settings settings) {
            return new Boot3HealthIndicator(lifecycle, settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("session-timer")
    static class Boot4Health {

        @Bean(INDICATOR)
        @ConditionalOnMissingBean(name = INDICATOR)
        Boot4HealthIndicator indicator(EngineLifecycle lifecycle, Settings settings) {
            return new Boot4HealthIndicator(lifecycle, settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoint {

        @Bean
        @ConditionalOnAvailableEndpoint
        @RegisterReflectionForBinding({
            Reports.Overview.class,
            Reports.Time.class,
            Reports.Session.class,
            Reports.DeadLetters.class,
            Reports.Page.class,
            Reports.Count.class,
            Reports.Group.class,
            Reports.SessionHistory.class,
            Reports.Changed.class,
            Reports.Problem.class,
            OutboxInspector.OutboxReport.class
        })
        SessionTimersEndpoint sessionTimersEndpoint(
                Settings settings,
                TimerStore store,
                EngineLifecycle lifecycle,
                SessionTimerService service,
                SessionTimerAdmin admin,
                ObjectProvider<OutboxAdmin> outbox,
                ObjectProvider<EndpointAccessResolver> access,
                ObjectProvider<CsrfTokens> tokens) {
            return new SessionTimersEndpoint(
                    new Inspector(settings, store, lifecycle, service, admin),
                    new Actions(service, admin, new KnownTimers(settings, store)),
                    new OutboxInspector(outbox.getIfAvailable()),
                    new OperatorsPage(allowsWrites(access), tokens.getIfAvailable(() -> CsrfTokens.NONE)));
        }

        /** Jersey would prefer this route to the endpoint's others. */
        @Bean
        @ConditionalOnAvailableEndpoint
        @ConditionalOnMissingClass("org.glassfish.jersey.server.ResourceConfig")
        TrailingSlashRoute sessionTimersTrailingSlashRoute() {
            return new TrailingSlashRoute();
        }

        private static boolean allowsWrites(ObjectProvider<EndpointAccessResolver> access) {
            EndpointAccessResolver resolver = access.getIfAvailable(() -> (id, byDefault) -> byDefault);
            return resolver.accessFor(EndpointId.of(SessionTimersEndpoint.ID), Access.READ_ONLY) == Access.UNRESTRICTED;
        }

        @Bean
        @ConditionalOnClass(name = "org.springframework.security.web.csrf.CsrfToken")
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
        CsrfTokens sessionTimerServletCsrfTokens() {
            return new ServletCsrfTokens();
        }

        @Bean
        @ConditionalOnClass(name = "org.springframework.security.web.server.csrf.CsrfToken")
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        CsrfTokens sessionTimerReactiveCsrfTokens() {
            return new ReactiveCsrfTokens();
        }
    }
}
