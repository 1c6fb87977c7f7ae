package io.github.sessiontimer.autoconfigure;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.context.event.EventListener;

/** A plain listener that keeps what it hears. */
public class Heard {

    private final BlockingQueue<SessionTimeoutEvent> events = new LinkedBlockingQueue<>();

    @EventListener
    public void on(SessionTimeoutEvent event) {
        events.add(event);
    }

    public SessionTimeoutEvent next() throws InterruptedException {
        SessionTimeoutEvent event = events.poll(30, SECONDS);
        assertThat(event).as("a timeout").isNotNull();
        return event;
    }

    public boolean isEmpty() {
        return events.isEmpty();
    }
}
