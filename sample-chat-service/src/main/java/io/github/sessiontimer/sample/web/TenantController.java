package io.github.sessiontimer.sample.web;

import io.github.sessiontimer.sample.chat.Tenant;
import io.github.sessiontimer.sample.chat.Tenants;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class TenantController {

    private final Tenants tenants;

    TenantController(Tenants tenants) {
        this.tenants = tenants;
    }

    record TenantView(
            String name,
            @Nullable Long warnMillis,
            long closeMillis,
            long replyMillis,
            long urgentReplyMillis,
            Tenant.@Nullable Office office) {

        static TenantView of(String name, Tenant tenant) {
            Duration warnAfter = tenant.warnAfter();
            return new TenantView(
                    name,
                    warnAfter == null ? null : warnAfter.toMillis(),
                    tenant.closeAfter().toMillis(),
                    tenant.reply().toMillis(),
                    tenant.urgentReply().toMillis(),
                    tenant.office());
        }
    }

    @GetMapping("/api/tenants")
    List<TenantView> all() {
        return tenants.tenants().entrySet().stream()
                .map(entry -> TenantView.of(entry.getKey(), entry.getValue()))
                .toList();
    }
}
