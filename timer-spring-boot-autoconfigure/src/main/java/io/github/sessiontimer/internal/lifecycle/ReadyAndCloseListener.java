package io.github.sessiontimer.internal.lifecycle;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SmartApplicationListener;

/**
 * Tells {@link EngineLifecycle} when its context, or a descendant, is ready or closing.
 *
 * <p>It is not a bean, because Spring creates listener beans as soon as any event is published. If that happened while
 * the connection factory was being built, this bean would need the store, and the store needs that factory.
 */
final class ReadyAndCloseListener implements SmartApplicationListener {

    private static final Log log = LogFactory.getLog(ReadyAndCloseListener.class);

    private final EngineLifecycle lifecycle;

    ReadyAndCloseListener(EngineLifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type == ContextRefreshedEvent.class
                || type == ApplicationReadyEvent.class
                || type == ContextClosedEvent.class;
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ApplicationReadyEvent ready) {
            lifecycle.onReady(ready.getApplicationContext());
        } else if (event instanceof ContextRefreshedEvent refreshed) {
            onRefreshed(refreshed.getApplicationContext());
        } else if (event instanceof ContextClosedEvent closed) {
            lifecycle.onClosing(closed.getApplicationContext()).join();
        }
    }

    /** Its contexts can be recognized by the bean of its arguments. */
    static boolean isOfSpringApplication(ApplicationContext context) {
        return context.containsLocalBean("springApplicationArguments");
    }

    /** Only SpringApplication publishes ApplicationReadyEvent. Any other context counts as ready once it is refreshed. */
    private void onRefreshed(ApplicationContext context) {
        if (!isOfSpringApplication(context)) {
            lifecycle.onReady(context);
        } else if (context.getBeanNamesForType(ApplicationRunner.class).length > 0
                || context.getBeanNamesForType(CommandLineRunner.class).length > 0) {
            log.info("Timeouts are delivered once the application's runners have returned");
        }
    }
}
