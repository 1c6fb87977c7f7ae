package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;

/** A listener that a subclass in another package inherits, but cannot override. */
public class PackagePrivateListener {

    private final Heard heard = new Heard();

    @OnSessionTimeout
    void on(SessionTimeoutEvent event) {
        heard.on(event);
    }
}
