package io.github.sessiontimer.benchmarks.replay;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** One instance of a service with the starter: a Spring context with its own connections, poller and workers. */
final class ReplayInstance implements AutoCloseable {

    private static final int WARM_UP_CALLS = 500;

    private final ConfigurableApplicationContext context;
    private final SessionTimerService timers;

    ReplayInstance(RedisServer redis, Consumer<SessionTimeoutEvent> handler) {
        String[] arguments = Stream.concat(
                        Stream.of("--spring.application.name=replay", "--logging.level.root=warn"),
                        redis.properties().entrySet().stream()
                                .map(each -> "--" + each.getKey() + "=" + each.getValue()))
                .toArray(String[]::new);
        context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .initializers(fresh -> fresh.getBeanFactory().registerSingleton("listener", new Listener(handler)))
                .run(arguments);
        timers = context.getBean(SessionTimerService.class);
    }

    /** Connects and loads the code, which would otherwise hold up the trace's first messages. */
    void warmUp() {
        String session = UUID.randomUUID().toString();
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            timers.start(session, Duration.ofHours(1));
            timers.stop(session);
        }
    }

    AsyncSessionTimer timer() {
        return timers.async();
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Application {}

    record Listener(Consumer<SessionTimeoutEvent> handler) {

        @EventListener
        void onTimeout(SessionTimeoutEvent event) {
            handler.accept(event);
        }
    }
}
