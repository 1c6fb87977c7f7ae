package io.github.sessiontimer;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.event.EventListener;

/**
 * Marks a bean's method as the listener of one timer, or of one of its stages. The method takes a
 * {@link SessionTimeoutEvent}. An instance claims only the timers and stages that it has a listener for.
 *
 * <p>The method may return a {@code CompletionStage}, {@code Mono} or {@code Flux}, or be a Kotlin {@code suspend}
 * function. The timeout is then acknowledged when that has completed, and until then holds its place among the
 * workers, but no thread.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@EventListener(SessionTimeoutEvent.class)
public @interface OnSessionTimeout {

    /** The timer's name, which may contain placeholders such as <code>${chat.timer}</code>. */
    String value() default SessionTimerService.DEFAULT_TIMER;

    /** The stage's name, which may contain placeholders too. If it is empty, the method listens to every stage. */
    String stage() default "";
}
