package io.github.sessiontimer.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Answers the store's questions about settlements in business hours, and has them sent again. Mostly the worker has
 * looked the calendar up. If that failed, or a reschedule has changed the hours since, the application's resolver runs on
 * threads that exist only while there are such questions. Every method but {@link #close} is called with the engine's
 * lock held.
 */
final class OpenTimeSettlements {

    private static final long IDLE_SECONDS = 10;

    private final EngineContext context;
    private final ThreadPoolExecutor threads;

    private int unanswered;

    OpenTimeSettlements(EngineContext context) {
        int size = context.settings().workers();
        this.context = context;
        this.threads = new ThreadPoolExecutor(
                size,
                size,
                IDLE_SECONDS,
                SECONDS,
                new LinkedBlockingQueue<>(),
                context.settings().workerThreads(),
                new ThreadPoolExecutor.DiscardPolicy());
        threads.allowCoreThreadTimeOut(true);
    }

    /** Nothing renews the lease meanwhile, so the resolver gets only part of it. */
    void answer(TimerShard timerShard, PendingSettlement pending, Set<OpenTimeQuestion> questions, long storeTime) {
        OpenTimeAnswers known =
                pending.toSend instanceof Settlement.Answered sent ? sent.answers() : OpenTimeAnswers.none(storeTime);
        BusinessHours calendar = pending.calendar;
        if (calendar != null
                && questions.stream().allMatch(question -> question.hours().equals(pending.claim.hours()))) {
            pending.toSend =
                    new Settlement.Answered(pending.result.settlement(), known.and(questions, hours -> calendar));
            context.schedule().settleSoon(timerShard, pending);
            return;
        }
        CompletableFuture<OpenTimeAnswers> answers = CompletableFuture.supplyAsync(
                () -> known.and(questions, context.settings().calendars()), threads);
        unanswered++;
        var unused = answers.orTimeout(context.settings().lease().toNanos() / 4, NANOSECONDS)
                .whenComplete((all, failure) -> {
                    Throwable reason = failure == null ? null : reasonOf(failure);
                    if (reason != null) {
                        context.failures().hoursFailed(timerShard.timer(), pending, reason);
                    }
                    context.locked(() -> {
                        if (reason == null) {
                            pending.toSend = new Settlement.Answered(pending.result.settlement(), all);
                        } else {
                            fail(timerShard.timer(), pending, reason);
                        }
                        unanswered--;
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

    /** Without its calendar the timer cannot go on, so the stage that it is in fails, whatever its handler did. */
    private static void fail(TimerDefinition timer, PendingSettlement pending, Throwable reason) {
        if (pending.result.settlement() instanceof Settlement.Bury bury) {
            String error = Causes.describe(reason) + " The stage had failed with: " + bury.error();
            pending.result = new DeliveryResult(new Settlement.Bury(bury.lease(), error), Outcome.DEAD);
        } else if (!(pending.result.settlement() instanceof Settlement.Retry)) {
            pending.result = DeliveryResult.failed(timer, pending.claim, reason);
        }
        pending.toSend = new Settlement.KeepingStage(pending.result.settlement());
    }

    boolean isIdle() {
        return unanswered == 0;
    }

    void close() {
        threads.shutdownNow();
    }
}
