package io.github.sessiontimer.server.config;

import java.util.List;

/** The keys under {@code timer-server}, checked. */
public record ServerSettings(List<Client> clients, List<Webhook> webhooks) {}
