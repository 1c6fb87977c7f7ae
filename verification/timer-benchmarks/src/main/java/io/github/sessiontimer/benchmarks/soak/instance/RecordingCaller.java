package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Action;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Step;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Makes the call of one step of a plan, and records it and its answer. */
final class RecordingCaller {

    private static final Log log = LogFactory.getLog(RecordingCaller.class);

    private final SessionTimerService timers;
    private final Journal journal;
    private final StatusCollector status;

    RecordingCaller(SessionTimerService timers, Journal journal, StatusCollector status) {
        this.timers = timers;
        this.journal = journal;
        this.status = status;
    }

    /** Blocks if the plan says so. The stage completes once the answer is recorded, also if the call failed. */
    CompletionStage<Void> call(SessionPlan plan, int index) {
        Step step = plan.steps().get(index);
        String payload = plan.payloads() ? Payloads.of(plan.session(), index) : null;
        StartOptions options = StartOptions.defaults().timeout(plan.timeout());
        options = payload == null ? options : options.payload(payload);
        long madeAt = Journal.now();
        for (Action action : step.actions()) {
            journal.call(
                    plan.session(),
                    new TimerCall(
                            action.timer(),
                            action.operation(),
                            plan.timeout().toNanos() / 1000,
                            Payloads.digest(payload),
                            step.sequence(),
                            madeAt,
                            SoakHistory.NEVER,
                            Answer.IN_DOUBT));
        }
        return send(plan, step, options)
                .exceptionally(failure -> Collections.nCopies(step.actions().size(), answerFor(failure)))
                .thenAccept(answers -> recordAnswers(plan.session(), step, madeAt, answers));
    }

    private CompletionStage<List<Answer>> send(SessionPlan plan, Step step, StartOptions options) {
        try {
            if (step.actions().size() > 1) {
                return CompletableFuture.completedStage(change(plan.session(), step, options));
            }
            if (plan.blocking()) {
                return CompletableFuture.completedStage(List.of(callBlocking(plan.session(), step, options)));
            }
            return callAsync(plan.session(), step, options).thenApply(result -> List.of(answerFor(result)));
        } catch (RuntimeException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    private List<Answer> change(String session, Step step, StartOptions options) {
        SessionChange change = timers.change(session).sequence(step.sequence());
        for (Action action : step.actions()) {
            change = action.operation() == Operation.STOP
                    ? change.stop(action.timer())
                    : change.start(action.timer(), options);
        }
        SessionChange.Result result = change.apply();
        return step.actions().stream()
                .map(action -> action.operation() == Operation.STOP
                        ? answerFor(Objects.requireNonNull(result.stops().get(action.timer())))
                        : answerFor(Objects.requireNonNull(result.starts().get(action.timer()))))
                .toList();
    }

    private Answer callBlocking(String session, Step step, StartOptions options) {
        Action action = step.actions().get(0);
        SessionTimer timer = timers.timer(action.timer());
        return switch (action.operation()) {
            case START, RESTART -> answerFor(timer.start(session, withStep(options, step)));
            case STOP -> answerFor(isNumbered(step) ? timer.stop(session, step.sequence()) : timer.stop(session));
            case PAUSE -> timer.pause(session) ? Answer.PAUSED : Answer.UNCHANGED;
            case RESUME -> timer.resume(session) ? Answer.RESUMED : Answer.UNCHANGED;
        };
    }

    private CompletionStage<? extends Enum<?>> callAsync(String session, Step step, StartOptions options) {
        Action action = step.actions().get(0);
        AsyncSessionTimer timer = timers.timer(action.timer()).async();
        return switch (action.operation()) {
            case START, RESTART -> timer.start(session, withStep(options, step));
            case STOP -> isNumbered(step) ? timer.stop(session, step.sequence()) : timer.stop(session);
            case PAUSE, RESUME -> throw new IllegalArgumentException(action + " needs a blocking plan");
        };
    }

    private static StartOptions withStep(StartOptions options, Step step) {
        StartOptions numbered = isNumbered(step) ? options.sequence(step.sequence()) : options;
        return step.actions().get(0).operation() == Operation.RESTART ? numbered.restart() : numbered;
    }

    private static boolean isNumbered(Step step) {
        return step.sequence() != TimerCall.NO_SEQUENCE;
    }

    private static Answer answerFor(Enum<?> result) {
        return Answer.valueOf(result.name());
    }

    private Answer answerFor(Throwable failure) {
        status.failed();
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
            }
        }
    }
}
