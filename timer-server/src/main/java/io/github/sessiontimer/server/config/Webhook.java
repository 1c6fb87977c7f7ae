package io.github.sessiontimer.server.config;

import java.net.URI;
import java.time.Duration;
import java.util.List;

/** Where one timer's timeouts go. Each of the secrets signs each of them. */
public record Webhook(String timer, URI url, List<String> secrets, Duration timeout) {

    /** Leaves out the secrets, and the path and the query, which may hold one too. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority();
    }
}
