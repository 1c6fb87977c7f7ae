package io.github.sessiontimer.test;

import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * Keeps a Spring Boot test's timers in memory, on a clock that only {@link TestTimers#advance} moves. The
 * configuration, the engine and the listeners are the real ones. Works in slice tests too.
 *
 * <p>Each test method begins without any timers, so the methods that share a context cannot run in parallel.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Import(TestTimersConfiguration.class)
@ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
public @interface AutoConfigureTestTimers {

    /**
     * The time at which each test method begins, with its offset: {@code "2027-03-26T15:00:00Z"} or
     * {@code "2027-03-26T16:00+01:00"}. By default it is the real time.
     */
    String start() default "";
}
