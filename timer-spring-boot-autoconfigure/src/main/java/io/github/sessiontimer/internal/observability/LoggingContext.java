package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.engine.TimeoutHandler;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import org.slf4j.MDC;

/** Puts the timer and the session into the MDC while a handler runs. */
public final class LoggingContext implements HandlerDecorator {

    private static final String TIMER = "timer";
    private static final String SESSION_ID = "sessionId";

    @Override
    public TimeoutHandler decorate(TimeoutHandler handler) {
        return timeout -> {
            MDC.put(TIMER, timeout.timer().name());
            MDC.put(SESSION_ID, onOneLine(timeout.claim().lease().sessionId()));
            try {
                handler.handle(timeout);
            } finally {
                MDC.remove(TIMER);
                MDC.remove(SESSION_ID);
            }
        };
    }

    /** A session id may hold line breaks, which must not become lines of the log. Copies only an id that does. */
    private static String onOneLine(String text) {
        String line = text;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
                line = line.replace(c, '\uFFFD');
            }
        }
        return line;
    }
}
