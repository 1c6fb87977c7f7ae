package io.github.sessiontimer.sla;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

@Service
class ReplySla implements BusinessHoursResolver {
    private final Map<String, BusinessHours> tenantHours = new ConcurrentHashMap<>(); // stands for your cached table
    private final SessionTimerService timers;
    private final Desk desk;

    ReplySla(SessionTimerService timers, Desk desk) {
        this.timers = timers;
        this.desk = desk;
    }

    void onImport(Ticket ticket, Instant waitingSince, Duration usedBefore) {
        timers.timer("reply")
                .start(ticket.id(), rulesOf(ticket).startedAt(waitingSince).used(usedBefore));
    }

    void onCustomerMessage(Ticket ticket, long number, Instant writtenAt) {
        timers.change(ticket.id())
                .start("reply", rulesOf(ticket).startedAt(writtenAt))
                .sequence(number)
                .apply();
    }

    void onAgentReply(Ticket ticket, long number) {
        SessionChange.Result result =
                timers.change(ticket.id()).stop("reply").sequence(number).apply();
        result.used("reply").ifPresent(time -> desk.reportResponseTime(ticket.id(), time));
    }

    void onPriorityChange(Ticket ticket) {
        timers.timer("reply").reschedule(ticket.id(), rulesOf(ticket));
    }

    void onHold(Ticket ticket, long number) {
        timers.change(ticket.id()).pause("reply").sequence(number).apply();
    }

    void onRelease(Ticket ticket, long number) {
        timers.change(ticket.id()).resume("reply").sequence(number).apply();
    }

    void onClose(Ticket ticket, long number) {
        timers.change(ticket.id()).stopAll().sequence(number).apply();
    }

    @OnSessionTimeout(value = "reply", stage = "remind")
    void remind(SessionTimeoutEvent event) {
        desk.remind(event.sessionId(), event.occurrence(), event.deadlines().get("breach"));
    }

    @OnSessionTimeout(value = "reply", stage = "breach")
    void breach(SessionTimeoutEvent event) {
        desk.breach(event.sessionId(), event.used().orElseThrow());
    }

    /** Takes what the tenant has typed, such as "M-F 9am-5pm". A refusal says what to correct. */
    void onHoursTyped(String tenant, ZoneId zone, String open) {
        tenantHours.put("tenant-" + tenant, BusinessHours.in(zone).open(open).build());
    }

    @Override
    public BusinessHours resolve(String name) {
        return tenantHours.get(name);
    }

    private StartOptions rulesOf(Ticket ticket) {
        String own = "tenant-" + ticket.tenant();
        return StartOptions.defaults()
                .group(ticket.tenant())
                .hours(tenantHours.containsKey(own) ? own : "support")
                .stage("remind", Duration.ofMinutes(ticket.urgent() ? 30 : 120))
                .stage("breach", Duration.ofHours(ticket.urgent() ? 1 : 4));
    }
}
