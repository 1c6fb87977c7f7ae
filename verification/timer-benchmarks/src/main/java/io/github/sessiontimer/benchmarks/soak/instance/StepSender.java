package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Action;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Turns one step of a plan into a call of the library. */
record StepSender(
        SessionTimerService timers,
        SessionPlan plan,
        Step step,
        @Nullable String payload,
        Instant madeAt) {

    /** Blocks if the plan says so. Returns an answer for each of the step's actions. */
    CompletionStage<List<Answer>> send() {
        try {
            if (step.actions().size() > 1) {
                return plan.blocking()
                        ? CompletableFuture.completedStage(answersIn(change().apply()))
                        : change().applyAsync().thenApply(this::answersIn);
            }
            Action action = step.actions().get(0);
            return plan.blocking()
                    ? CompletableFuture.completedStage(List.of(answerFor(action, callBlocking(action))))
                    : callAsync(action).thenApply(result -> List.of(answerFor(action, result)));
        } catch (RuntimeException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    private Object callBlocking(Action action) {
        SessionTimer timer = timers.timer(action.timer());
        String session = plan.session();
        return switch (action.operation()) {
            case START, RESTART -> timer.start(session, numbered(startOptions(action)));
            case STOP -> isNumbered() ? timer.stop(session, step.sequence()) : timer.stop(session);
            case PAUSE -> timer.pause(session);
            case RESUME -> timer.resume(session);
            case RESCHEDULE -> timer.reschedule(session, plan.timeout());
            case FIRE_NOW -> timer.fireNow(session);
        };
    }

    private CompletionStage<?> callAsync(Action action) {
        AsyncSessionTimer timer = timers.timer(action.timer()).async();
        String session = plan.session();
        return switch (action.operation()) {
            case START, RESTART -> timer.start(session, numbered(startOptions(action)));
            case STOP -> isNumbered() ? timer.stop(session, step.sequence()) : timer.stop(session);
            case PAUSE -> timer.pause(session);
            case RESUME -> timer.resume(session);
            case RESCHEDULE -> timer.reschedule(session, plan.timeout());
            case FIRE_NOW -> timer.fireNow(session);
        };
    }

    private SessionChange change() {
        SessionChange change = timers.change(plan.session());
        for (Action action : step.actions()) {
            change = switch (action.operation()) {
                case START, RESTART -> change.start(action.timer(), startOptions(action));
                case STOP -> change.stop(action.timer());
                case PAUSE -> change.pause(action.timer());
                case RESUME -> change.resume(action.timer());
                case RESCHEDULE ->
                    change.reschedule(action.timer(), StartOptions.defaults().timeout(plan.timeout()));
                case FIRE_NOW -> throw new IllegalArgumentException("A change has no fireNow");
            };
        }
        return isNumbered() ? change.sequence(step.sequence()) : change;
    }

    StartOptions startOptions(Action action) {
        StartOptions options = StartOptions.defaults();
        options = Sla.is(action.timer()) ? options : options.timeout(plan.timeout());
        options = payload == null ? options : options.payload(payload);
        options = withGroup(options, action);
        options = action.operation() == Operation.RESTART ? options.restart() : options;
        return switch (plan.ownStagesOf(action.timer())) {
            case NONE, STOPPED_BY_HANDLER -> options;
            case SKIP_FIRST -> options.skipStage(SoakTimers.FIRST_STAGE);
            case SKIP_SECOND -> options.skipStage(SoakTimers.SECOND_STAGE);
            case LATER_SECOND -> options.stage(SoakTimers.SECOND_STAGE, OwnStages.LATER_SECOND_AFTER);
            case USED -> options.used(plan.timeout());
            case BACKDATED -> {
                Duration half = plan.timeout().dividedBy(2);
                yield options.startedAt(madeAt.minus(half)).used(half);
            }
        };
    }

    private StartOptions numbered(StartOptions options) {
        return isNumbered() ? options.sequence(step.sequence()) : options;
    }

    boolean isNumbered() {
        return step.sequence() != TimerCall.NO_SEQUENCE;
    }

    private List<Answer> answersIn(SessionChange.Result result) {
        return step.actions().stream()
                .map(action -> switch (action.operation()) {
                    case START, RESTART ->
                        answerFor(action, Objects.requireNonNull(result.starts().get(action.timer())));
                    case STOP ->
                        answerFor(action, Objects.requireNonNull(result.stops().get(action.timer())));
                    default -> Answer.APPLIED;
                })
                .toList();
    }

    /** The result is one of the library's enums, or a boolean. */
    static Answer answerFor(Action action, Object result) {
        if (result instanceof Enum<?> named) {
            return Answer.valueOf(named.name());
        }
        if (result.equals(false)) {
            return Answer.UNCHANGED;
        }
        return switch (action.operation()) {
            case PAUSE -> Answer.PAUSED;
            case RESUME -> Answer.RESUMED;
            default -> Answer.ACCEPTED;
        };
    }

    /** Half of the sessions get one of a few groups, except in the timer that is there to take the plain path. */
    private StartOptions withGroup(StartOptions options, Action action) {
        if (HandlerBehavior.of(plan.session()) == HandlerBehavior.NOISY) {
            return options.group(SoakTimers.NOISY_GROUP);
        }
        int tenant = Math.floorMod(plan.session().hashCode(), 16);
        boolean grouped = tenant < 8 && !action.timer().equals(SoakTimers.PLAIN);
        return grouped ? options.group("tenant-" + tenant) : options;
    }
}
