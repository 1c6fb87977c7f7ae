package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.retrying;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/** One instance of an application that has the starter, Spring Boot's Redis support and at most one listener. */
final class Instance implements AutoCloseable {

    private static final String REDIS_3 = "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration";
    private static final String REDIS_4 =
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration";

    interface Handler {
        void handle(SessionTimeoutEvent event) throws Exception;
    }

    record Listener(Handler handler) {

        @EventListener
        void onTimeout(SessionTimeoutEvent event) throws Exception {
            handler.handle(event);
        }
    }

    record LossListener(List<TimersLostEvent> losses) {
        @EventListener
        void onLoss(TimersLostEvent event) {
            losses.add(event);
        }
    }

    final List<TimersLostEvent> losses = new CopyOnWriteArrayList<>();

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    /** Without a handler, it only starts and stops timers. */
    Instance(Map<String, String> properties, Handler handler) {
        Logs.capture();
        Class<?> redis = ClassUtils.resolveClassName(ClassUtils.isPresent(REDIS_3, null) ? REDIS_3 : REDIS_4, null);
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", Map.copyOf(properties)));
        context.register(Configurations.getClasses(
                AutoConfigurations.of(SslAutoConfiguration.class, redis, SessionTimerAutoConfiguration.class)));
        if (handler != null) {
            context.registerBean(Listener.class, () -> new Listener(handler));
        }
        context.registerBean(LossListener.class, () -> new LossListener(losses));
        context.refresh();
    }

    SessionTimerService timers() {
        return context.getBean(SessionTimerService.class);
    }

    SessionTimerAdmin admin() {
        return context.getBean(SessionTimerAdmin.class);
    }

    /** Waits until its connections are up, which on a loaded machine can outlast a short command timeout. */
    Instance connected() {
        retrying(() -> timers().status("anyone"));
        retrying(() -> timers().count());
        return this;
    }

    @Override
    public void close() {
        context.close();
    }
}
