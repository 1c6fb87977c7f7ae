package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.SessionTimeoutEvent;

/** What a chat desk's messages have in common, whichever system keeps its timers. */
final class Desk {

    /** Runs from an agent's message until the customer answers. */
    static final String CUSTOMER_IDLE = "customer-idle";

    /** Runs from a customer's message until an agent answers. */
    static final String AGENT_REPLY = "agent-reply";

    static final String PAYLOAD = "p".repeat(200);

    private Desk() {}

    static void requirePayload(SessionTimeoutEvent event) {
        if (!PAYLOAD.equals(event.payload(String.class))) {
            throw new IllegalStateException("Session " + event.sessionId() + " came without its payload");
        }
    }
}
