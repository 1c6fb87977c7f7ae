package io.github.sessiontimer.sla;

import java.time.Duration;
import java.time.Instant;

interface Desk {
    void remind(String ticketId, int reminder, Instant breachAt);

    void breach(String ticketId, Duration waited);

    void reportResponseTime(String ticketId, Duration responseTime);
}
