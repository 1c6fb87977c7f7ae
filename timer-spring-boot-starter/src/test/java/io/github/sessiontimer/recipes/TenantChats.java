package io.github.sessiontimer.recipes;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import org.springframework.stereotype.Service;

@Service
class TenantChats implements BusinessHoursResolver {
    private final SessionTimer customerIdle;
    private final Tenants tenants;

    TenantChats(SessionTimerService timers, Tenants tenants) {
        this.customerIdle = timers.timer("customer-idle");
        this.tenants = tenants;
    }

    void onAgentMessage(String tenantId, String chatId) {
        Tenants.Rules rules = tenants.rulesOf(tenantId);
        StartOptions options =
                StartOptions.defaults().group(tenantId).hours(tenantId).stage("close", rules.closeAfter());
        options = rules.warns() ? options.stage("warn", rules.warnAfter()) : options.skipStage("warn");
        customerIdle.start(chatId, options);
    }

    @Override
    public BusinessHours resolve(String name) {
        return tenants.hoursOf(name);
    }
}
