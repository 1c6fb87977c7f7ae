package io.github.sessiontimer.server.webhook;

import io.github.sessiontimer.server.config.Webhook;

/** A failed attempt. Its message is a dead letter's error, so it names only the receiver's host. */
final class WebhookFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    WebhookFailure(Webhook webhook, String what) {
        super("The receiver at " + webhook + " " + what, null, false, false);
    }
}
