package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.benchmarks.subject.Controls;
import io.github.sessiontimer.benchmarks.subject.Timers;
import org.springframework.context.ApplicationContext;

/** The controls of one declared timer. */
record TimerControls(String name, SessionTimer timer, SessionTimerAdmin admin) implements Controls {

    static Controls of(String name, ApplicationContext context) {
        return new TimerControls(
                name, context.getBean(SessionTimerService.class).timer(name), context.getBean(SessionTimerAdmin.class));
    }

    @Override
    public void suspendDelivery() {
        admin.suspendDelivery(name);
    }

    @Override
    public void resumeDelivery() {
        admin.resumeDelivery(name);
    }

    @Override
    public boolean pause(String sessionId) {
        return timer.pause(sessionId);
    }

    @Override
    public boolean resume(String sessionId) {
        return timer.resume(sessionId);
    }

    @Override
    public boolean reschedule(String sessionId) {
        return timer.reschedule(sessionId, Timers.LONG_TIMEOUT);
    }
}
