package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;

/** Matches if this very context runs the timers, and does not just share its parent's. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ConditionalOnSingleCandidate(value = EngineLifecycle.class, search = SearchStrategy.CURRENT)
@interface ConditionalOnSessionTimers {}
