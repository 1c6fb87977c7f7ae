package io.github.sessiontimer.server.config;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the mistakes in place of a stack trace. */
final class BadSettingsAnalyzer extends AbstractFailureAnalyzer<BadSettingsException> {

    @Override
    protected FailureAnalysis analyze(Throwable failure, BadSettingsException cause) {
        return new FailureAnalysis(cause.getMessage(), "Correct these keys. docs/server.md describes them.", cause);
    }
}
