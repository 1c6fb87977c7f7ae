package io.github.sessiontimer.migration;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.testing.RedisTopology;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** One instance of an application with the starter. Unlike a context runner's, it lives until it is closed. */
public final class Instance implements AutoCloseable {

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    /** The properties are written without their root, {@code session-timer}. */
    public Instance(RedisTopology redis, Events events, String... properties) {
        this(redis, beanOf(events), properties);
    }

    /** An instance with beans of the test's own. */
    public Instance(RedisTopology redis, Consumer<GenericApplicationContext> beans, String... properties) {
        this(configurationOf(redis), beans, properties);
    }

    public Instance(RedisURI redis, Events events, String... properties) {
        this(LettuceConnectionFactory.createRedisConfiguration(redis), beanOf(events), properties);
    }

    private Instance(RedisConfiguration redis, Consumer<GenericApplicationContext> beans, String... properties) {
        TestPropertyValues.of("session-timer.command-timeout=10s").applyTo(context);
        for (String property : properties) {
            TestPropertyValues.of("session-timer." + property).applyTo(context);
        }
        beans.accept(context);
        context.registerBean(
                LettuceConnectionFactory.class,
                () -> new LettuceConnectionFactory(redis, LettuceClientConfiguration.defaultConfiguration()));
        context.register(SessionTimerAutoConfiguration.class);
        context.refresh();
    }

    private static Consumer<GenericApplicationContext> beanOf(Events events) {
        return context -> context.registerBean(Events.class, () -> events);
    }

    void announceReady() {
        context.publishEvent(new ApplicationReadyEvent(new SpringApplication(), new String[0], context, Duration.ZERO));
    }

    static RedisConfiguration configurationOf(RedisTopology redis) {
        return redis.isCluster()
                ? new RedisClusterConfiguration(redis.uris().stream()
                        .map(uri -> uri.getHost() + ":" + uri.getPort())
                        .toList())
                : LettuceConnectionFactory.createRedisConfiguration(redis.uris().get(0));
    }

    public SessionTimer timer(String name) {
        return bean(SessionTimerService.class).timer(name);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    /** What the instances that share it have been told, and what their listeners do then. */
    public static class Events {

        public final Queue<SessionTimeoutEvent> timeouts = new ConcurrentLinkedQueue<>();
        public final Queue<KeyExpiryGapEvent> gaps = new ConcurrentLinkedQueue<>();
        public volatile Consumer<SessionTimeoutEvent> handler = event -> {};
        public volatile Consumer<KeyExpiryGapEvent> gapHandler = event -> {};

        @EventListener
        public void on(SessionTimeoutEvent event) {
            timeouts.add(event);
            handler.accept(event);
        }

        @EventListener
        public void on(KeyExpiryGapEvent event) {
            gaps.add(event);
            gapHandler.accept(event);
        }

        public List<String> sessions() {
            return timeouts.stream().map(SessionTimeoutEvent::sessionId).toList();
        }
    }
}
