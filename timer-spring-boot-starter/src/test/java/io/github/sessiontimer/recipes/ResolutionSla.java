package io.github.sessiontimer.recipes;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.time.Duration;
import org.springframework.stereotype.Service;

@Service
class ResolutionSla {
    private static final StartOptions URGENT =
            StartOptions.defaults().stage("remind", Duration.ofMinutes(30)).stage("breach", Duration.ofHours(1));

    private final SessionTimer sla;
    private final Tickets tickets;

    ResolutionSla(SessionTimerService timers, Tickets tickets) {
        this.sla = timers.timer("resolution");
        this.tickets = tickets;
    }

    void onOpened(String ticketId) {
        sla.start(ticketId);
    }

    void onHold(String ticketId) {
        sla.pause(ticketId);
    }

    void onReleased(String ticketId) {
        sla.resume(ticketId);
    }

    void onUrgent(String ticketId) {
        sla.reschedule(ticketId, URGENT);
    }

    void onSolved(String ticketId) {
        sla.stop(ticketId);
    }

    @OnSessionTimeout(value = "resolution", stage = "remind")
    void remind(SessionTimeoutEvent event) {
        tickets.remind(event.sessionId());
    }

    @OnSessionTimeout(value = "resolution", stage = "breach")
    void breach(SessionTimeoutEvent event) {
        tickets.breach(event.sessionId());
    }
}
