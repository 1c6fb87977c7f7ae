package io.github.sessiontimer.server.config;

import java.util.List;

/** Stops start-up. Its message has a line for each mistake, and never a token or a secret. */
final class BadSettingsException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    BadSettingsException(List<String> mistakes) {
        super(String.join(System.lineSeparator(), mistakes));
    }
}
