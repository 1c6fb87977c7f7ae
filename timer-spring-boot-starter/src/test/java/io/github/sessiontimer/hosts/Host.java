package io.github.sessiontimer.hosts;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

/** An application with every auto-configuration on the class path, and one listener. */
@EnableAutoConfiguration
class Host {

    record Delivered(SessionTimeoutEvent event, Thread thread) {}

    private final BlockingQueue<Delivered> delivered = new LinkedBlockingQueue<>();

    static SpringApplicationBuilder on(Map<String, String> redis, Class<?>... more) {
        return new SpringApplicationBuilder(Host.class)
                .sources(more)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(Map.<String, Object>copyOf(redis))
                .properties(
                        "spring.application.name=" + UUID.randomUUID(),
                        "session-timer.command-timeout=20s",
                        "server.address=127.0.0.1",
                        "server.port=0");
    }

    static Delivered assertDelivers(ApplicationContext context) throws InterruptedException {
        context.getBean(SessionTimerService.class).start("chat", Duration.ofMillis(10));
        Delivered next = context.getBean(Host.class).next();
        assertThat(next.event().sessionId()).isEqualTo("chat");
        return next;
    }

    @EventListener
    void on(SessionTimeoutEvent event) {
        delivered.add(new Delivered(event, Thread.currentThread()));
    }

    Delivered next() throws InterruptedException {
        Delivered next = delivered.poll(30, SECONDS);
        assertThat(next).as("a timeout").isNotNull();
        return next;
    }

    boolean heardNothing() {
        return delivered.isEmpty();
    }
}
