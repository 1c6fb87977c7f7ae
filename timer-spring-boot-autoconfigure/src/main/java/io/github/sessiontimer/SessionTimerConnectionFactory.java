package io.github.sessiontimer;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.beans.factory.annotation.Qualifier;

/**
 * Marks the {@code LettuceConnectionFactory} bean whose Redis holds the timers. Without it, the application's only or
 * primary factory is taken. The starter reads the factory's settings and opens connections of its own.
 *
 * <p>It reads them once, also from a {@code RefreshScope} bean. Carried over are the address, database, credentials and
 * re-authentication, client name, TLS, protocol version, resolvers, {@code nettyCustomizer}, TCP options, and the connect
 * timeout up to {@code session-timer.command-timeout}. If keep-alive is off, it is turned on, with a first probe after 15
 * s. If a standalone host is a replica, its primary is found with {@code INFO}. What a subclass of the factory does to
 * its client is not used.
 */
@Documented
@Target({ElementType.METHOD, ElementType.TYPE, ElementType.PARAMETER, ElementType.FIELD})
@Retention(RetentionPolicy.RUNTIME)
@Qualifier
public @interface SessionTimerConnectionFactory {}
