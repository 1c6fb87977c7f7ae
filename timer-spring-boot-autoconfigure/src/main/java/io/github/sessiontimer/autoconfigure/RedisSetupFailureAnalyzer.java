package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.store.redis.connection.RedisSetupException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows why timers cannot work on this Redis as a description and an action, in place of a stack trace. */
final class RedisSetupFailureAnalyzer extends AbstractFailureAnalyzer<RedisSetupException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, RedisSetupException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
