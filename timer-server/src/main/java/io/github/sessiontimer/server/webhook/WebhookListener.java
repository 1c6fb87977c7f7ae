package io.github.sessiontimer.server.webhook;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.TimerSelector;
import io.github.sessiontimer.server.config.ServerSettings;
import io.github.sessiontimer.server.config.Webhook;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Listens to the timers that have a webhook. The others are left to whichever service listens to them. */
@Component
final class WebhookListener implements TimerSelector, AutoCloseable {

    private final Map<String, WebhookSender> senders;

    WebhookListener(ServerSettings settings) {
        this.senders =
                settings.webhooks().stream().collect(Collectors.toUnmodifiableMap(Webhook::timer, WebhookSender::new));
    }

    @Override
    public Set<String> timers() {
        return senders.keySet();
    }

    @EventListener
    CompletableFuture<Void> on(SessionTimeoutEvent event) {
        return Objects.requireNonNull(senders.get(event.timer())).send(event);
    }

    @Override
    public void close() {
        senders.values().forEach(WebhookSender::close);
    }
}
