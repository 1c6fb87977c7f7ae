package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.engine.host.LogContext;
import java.util.Map;
import org.slf4j.MDC;

/** Puts the timer and the session into the MDC, and afterwards takes out whatever a handler has left there. */
public final class MdcLogContext implements LogContext {

    @Override
    public Scope open(String timer, String sessionId) {
        Map<String, String> before = MDC.getCopyOfContextMap();
        MDC.put("timer", timer);
        MDC.put("sessionId", sessionId);
        return before == null || before.isEmpty() ? MDC::clear : () -> MDC.setContextMap(before);
    }
}
