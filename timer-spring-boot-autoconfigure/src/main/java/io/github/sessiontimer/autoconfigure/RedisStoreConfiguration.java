package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.SessionTimerConnectionFactory;
import io.github.sessiontimer.internal.adoption.AdoptingStore;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.Application;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.keyexpiry.KeyExpiries;
import io.github.sessiontimer.internal.move.MoveSettings;
import io.github.sessiontimer.internal.move.Mover;
import io.github.sessiontimer.internal.outbox.OutboxMarks;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Finds the application's Redis, and opens the store on it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(RedisConnectionFactory.class)
class RedisStoreConfiguration {

    private static final int CLUSTER_SHARDS = 16;

    @Bean
    Migrations sessionTimerMigrations(ApplicationContext context) {
        return new Migrations(context);
    }

    @Bean
    ConnectionLifecycle sessionTimerConnections(ConfigurableApplicationContext context) {
        return new ConnectionLifecycle(context);
    }

    @Bean
    RedisStoreSource sessionTimerRedisStoreSource(
            @SessionTimerConnectionFactory ObjectProvider<RedisConnectionFactory> marked,
            ObjectProvider<RedisConnectionFactory> any,
            ConnectionLifecycle connections,
            Migrations migrations,
            ApplicationContext context) {
        return settings -> {
            RedisTimerStore store = open(endpointOf(choose(marked, any)), settings, applicationOf(context));
            connections.attachTo(store.access().connector());
            return migrations.attachTo(store, settings);
        };
    }

    private static RedisConnectionFactory choose(
            ObjectProvider<RedisConnectionFactory> marked, ObjectProvider<RedisConnectionFactory> any) {
        RedisConnectionFactory factory;
        try {
            factory = marked.getIfAvailable();
            factory = factory != null ? factory : any.getIfAvailable();
        } catch (NoUniqueBeanDefinitionException several) {
            throw new SetupException(
                    "Several Redis connection factories could hold the timers: " + several.getBeanNamesFound() + ".",
                    "Mark exactly one of them with @SessionTimerConnectionFactory.");
        }
        if (factory == null) {
            throw new SetupException(
                    "Timers are kept in Redis, but the application has no RedisConnectionFactory.",
                    "Keep Lettuce on the class path and Spring Boot's Redis auto-configuration on, declare a"
                            + " LettuceConnectionFactory bean, or set session-timer.store to memory for local work.");
        }
        return factory;
    }

    private static RedisEndpoint endpointOf(RedisConnectionFactory bean) {
        Object factory = withoutProxies(bean);
        if (factory instanceof LettuceConnectionFactory lettuce) {
            return LettuceEndpoints.of(lettuce);
        }
        throw new SetupException(
                "Timers reach Redis through Lettuce, but the connection factory is a "
                        + factory.getClass().getName() + ".",
                "Keep io.lettuce:lettuce-core on the class path. Then either set spring.data.redis.client-type to"
                        + " lettuce, or keep your client and add a LettuceConnectionFactory bean for the timers alone,"
                        + " marked @Bean(defaultCandidate = false) and @SessionTimerConnectionFactory.");
    }

    /** The fields of a proxy, such as that of a {@code @RefreshScope} or {@code @Lazy} bean, are all null. */
    private static Object withoutProxies(Object bean) {
        if (!(bean instanceof Advised proxy)) {
            return bean;
        }
        Object target;
        try {
            target = proxy.getTargetSource().getTarget();
        } catch (Exception e) {
            throw new SetupException(
                    "The Redis connection factory is a proxy whose target cannot be had at start-up: " + e.getMessage(),
                    "Add a singleton LettuceConnectionFactory bean for the timers, marked"
                            + " @Bean(defaultCandidate = false) and @SessionTimerConnectionFactory.");
        }
        return target == null ? bean : withoutProxies(target);
    }

    private static Application applicationOf(ApplicationContext context) {
        String mainClass = Arrays.stream(context.getBeanNamesForAnnotation(SpringBootConfiguration.class))
                .map(context::getType)
                .filter(Objects::nonNull)
                .map(type -> ClassUtils.getUserClass(type).getName())
                .findFirst()
                .orElse("");
        String name = context.getEnvironment()
                .getProperty("spring.application.name", "")
                .strip();
        return Application.of(name, mainClass, context.getEnvironment().containsProperty("session-timer.namespace"));
    }

    private static List<String> ledgersOf(Settings settings) {
        return Stream.of(
                        settings.outbox().enabled() ? OutboxMarks.LEDGER : null,
                        settings.adoptions().isEmpty() ? null : AdoptingStore.LEDGER,
                        settings.keyExpiries().isEmpty() ? null : KeyExpiries.LEDGER)
                .filter(Objects::nonNull)
                .toList();
    }

    private static RedisTimerStore open(RedisEndpoint endpoint, Settings settings, Application application) {
        int shards = settings.shards().orElse(endpoint.cluster() ? CLUSTER_SHARDS : 1);
        settings.checkTimersFit(shards);
        for (TimerDefinition timer : settings.timers()) {
            if (timer.ordered() && shards > 1) {
                throw new SetupException(
                        "The timer '%s' is ordered and needs one shard, but the default on Redis Cluster is %d."
                                .formatted(timer.name(), shards),
                        "Set session-timer.shards to 1.");
            }
        }
        RedisTimerStore store = new RedisTimerStore(
                endpoint,
                new RedisStoreSettings(
                                settings.namespace(),
                                shards,
                                settings.commandTimeout(),
                                settings.minReplicas(),
                                settings.timers())
                        .withLedgers(ledgersOf(settings))
                        .of(application));
        Mover mover = new Mover(store.access(), MoveSettings.of(settings, shards));
        store.onOtherLayout(mover);
        try {
            store.verify();
            if (mover.await()) {
                store.verify();
            }
            return store;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }
}
