package io.github.sessiontimer.sample.chat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The tenants by name. A real desk would read them from its database. A tenant's calendar has the tenant's name. */
@ConfigurationProperties("chat")
public record Tenants(Map<String, Tenant> tenants) implements BusinessHoursResolver {

    public static final String DEFAULT = "acme";

    Tenant of(Chat chat) {
        Tenant tenant = tenants.get(chat.tenant());
        if (tenant == null) {
            throw new IllegalStateException("The tenant '" + chat.tenant() + "' is missing from chat.tenants.");
        }
        return tenant;
    }

    @Override
    public @Nullable BusinessHours resolve(String name) {
        Tenant tenant = tenants.get(name);
        return tenant == null || tenant.office() == null
                ? null
                : tenant.office().hours();
    }
}
