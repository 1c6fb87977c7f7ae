package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Action;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Step;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Makes the call of one step of a plan, and records it and its answer. */
final class RecordingCaller {

    private static final Log log = LogFactory.getLog(RecordingCaller.class);

    private final SessionTimerService timers;
    private final Journal journal;
    private final StatusCollector status;
    private final @Nullable ServerClient server;

    RecordingCaller(
            SessionTimerService timers, Journal journal, StatusCollector status, @Nullable ServerClient server) {
        this.server = server;
        this.timers = timers;
        this.journal = journal;
        this.status = status;
    }

    /** Blocks if the plan says so. The stage completes once the answer is recorded, also if the call failed. */
    CompletionStage<Void> call(SessionPlan plan, int index) {
        Step step = plan.steps().get(index);
        String payload = plan.payloads() ? Payloads.of(plan.session(), index) : null;
        long madeAt = Journal.now();
        for (Action action : step.actions()) {
            journal.call(
                    plan.session(),
                    new TimerCall(
                            action.timer(),
                            action.operation(),
                            action.operation() == Operation.FIRE_NOW
                                    ? 0
                                    : plan.timeout().toNanos() / 1000,
                            plan.ownStagesOf(action.timer()),
                            Payloads.digest(payload),
                            step.sequence(),
                            madeAt,
                            SoakHistory.NEVER,
                            Answer.IN_DOUBT));
        }
        StepSender sender = new StepSender(timers, plan, step, payload, Instant.EPOCH.plus(madeAt, ChronoUnit.MICROS));
        return (server != null && usesTheServer(plan) ? server.send(sender, journal) : sender.send())
                .exceptionally(failure -> Collections.nCopies(step.actions().size(), answerFor(failure)))
                .thenAccept(answers -> recordAnswers(plan.session(), step, madeAt, answers));
    }

    /** A fifth of the sessions do, but for those of the waves and of the timer that the server does not have. */
    private static boolean usesTheServer(SessionPlan plan) {
        String timer = plan.steps().get(0).actions().get(0).timer();
        return !timer.equals(SoakTimers.PLAIN)
                && !timer.equals(Sla.IN_OPEN_TIME)
                && plan.session().hashCode() % 5 == 0;
    }

    private Answer answerFor(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof TimerStoreUnavailableException unavailable) {
            return unavailable.mayHaveHappened() ? Answer.IN_DOUBT : Answer.REFUSED;
        }
        log.error("A call ended unexpectedly", failure);
        return Answer.ERROR;
    }

    private void recordAnswers(String session, Step step, long madeAt, List<Answer> answers) {
        long now = Journal.now();
        status.waited(now - madeAt);
        for (int i = 0; i < answers.size(); i++) {
            Answer answer = answers.get(i);
            journal.answer(now, session, step.actions().get(i).timer(), answer);
            if (answer == Answer.STARTED || answer == Answer.RESTARTED) {
                status.timerStarted();
            } else if (answer == Answer.REFUSED || answer == Answer.IN_DOUBT || answer == Answer.ERROR) {
                status.failed();
            }
        }
    }
}
