package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.engine.state.Endings;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.PendingSettlement;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Looks up the calendars that settlements turn out to need, and has those sent again. Mostly the worker has the calendar
 * already. It has not if the resolver was slow or failed, or if a reschedule has changed the hours since the claim.
 * Every method is called with the engine's lock held.
 */
public final class CalendarLookups {

    private final EngineContext context;
    private int unanswered;

    public CalendarLookups(EngineContext context) {
        this.context = context;
    }

    /** Nothing renews the lease meanwhile, so the resolver gets only part of it. */
    void lookUp(TimerShard timerShard, PendingSettlement pending, String hours) {
        unanswered++;
        timerShard.queue.waitingForCalendar++;
        var unused = context.settings()
                .calendars()
                .resolveStored(hours, 0)
                .orTimeout(context.settings().lease().toNanos() / 4, TimeUnit.NANOSECONDS)
                .whenComplete((calendar, failure) -> {
                    Throwable reason = failure == null ? null : reasonOf(failure);
                    if (reason != null) {
                        context.failures().hoursFailed(pending.claim, reason);
                    }
                    context.locked(() -> {
                        if (reason == null) {
                            pending.caller = pending.caller.knowing(hours, calendar);
                        } else {
                            pending.ending = Endings.withoutCalendar(
                                    pending.ending, reason, context.settings().random());
                        }
                        unanswered--;
                        timerShard.queue.waitingForCalendar--;
                        context.schedule().settleSoon(timerShard, pending);
                    });
                });
    }

    private static Throwable reasonOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null
                ? cause
                : new SessionTimerException("The BusinessHoursResolver did not answer within a quarter of the lease.");
    }

    public boolean isIdle() {
        return unanswered == 0;
    }
}
