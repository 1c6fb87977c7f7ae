package io.github.sessiontimer.server.api;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.server.config.Client;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Makes a client's calls on the starter, within the timers that it may reach. No call blocks. */
@Component
final class TimerCalls {

    private final SessionTimerService timers;

    TimerCalls(SessionTimerService timers) {
        this.timers = timers;
    }

    /** Refuses a timer that is not declared, or not the client's. */
    void checkAccess(Client client, String timer, String field) {
        try {
            timers.timer(timer);
        } catch (IllegalArgumentException unknown) {
            // The starter's message lists every timer.
            String why = client.reachesAll()
                    ? String.valueOf(unknown.getMessage())
                    : "Unknown timer '%s' for the client '%s'.%s"
                            .formatted(Problem.excerpt(timer), client.name(), own(client));
            throw Problem.of(HttpStatus.NOT_FOUND, field, why);
        }
        if (!client.reaches(timer)) {
            throw Problem.of(
                    HttpStatus.FORBIDDEN,
                    field,
                    "The client '%s' may not use '%s'.%s".formatted(client.name(), timer, own(client)));
        }
    }

    private static String own(Client client) {
        return " Its timers are: " + String.join(", ", client.timers()) + ".";
    }

    CompletionStage<byte[]> call(Action action, String name, Fields body) {
        SessionChange change = begin(body);
        String sessionId = body.sessionId();
        AsyncSessionTimer timer = timers.timer(name).async();
        return switch (action) {
            case START ->
                withOptions(action, name, body, options -> timer.start(sessionId, options))
                        .handle((result, failure) -> Answers.started(unlessRefused(result, failure, List.of(body))));
            case RESCHEDULE ->
                withOptions(action, name, body, options -> timer.reschedule(sessionId, options))
                        .handle((changed, failure) -> changed(unlessRefused(changed, failure, List.of(body))));
            case STOP -> {
                // Only a change tells the time used.
                body.sequence.ifPresent(change::sequence);
                yield change.stop(name).applyAsync().thenApply(result -> Answers.stopped(result, name));
            }
            case PAUSE -> timer.pause(sessionId).thenApply(TimerCalls::changed);
            case RESUME -> timer.resume(sessionId).thenApply(TimerCalls::changed);
            case FIRE_NOW -> timer.fireNow(sessionId).thenApply(TimerCalls::changed);
            case STOP_ALL -> throw new IllegalStateException("It is only a step.");
        };
    }

    private static byte[] changed(boolean changed) {
        return Answers.flag("changed", changed);
    }

    CompletionStage<byte[]> change(Client client, Fields body) {
        SessionChange change = begin(body);
        List<Fields> steps = body.required("steps", body.steps);
        if (steps.isEmpty()) {
            throw body.refuse("steps", "It is empty. Give at least one step.");
        }
        steps.forEach(step -> add(change, client, step));
        body.sequence.ifPresent(change::sequence);
        try {
            return change.applyAsync()
                    .handle((result, failure) -> Answers.applied(unlessRefused(result, failure, steps)));
        } catch (IllegalArgumentException refusal) {
            throw blameByName(refusal, steps);
        }
    }

    private void add(SessionChange change, Client client, Fields step) {
        Action action = step.required("action", step.action);
        try {
            if (action != Action.STOP_ALL) {
                String timer = step.required("timer", step.timer);
                checkAccess(client, timer, step.prefix + "timer");
                withOptions(action, timer, step, options -> add(change, action, timer, options));
            } else if (client.reachesAll()) {
                change.stopAll();
            } else {
                client.timers().forEach(change::stop);
            }
        } catch (IllegalArgumentException tooManySteps) {
            throw step.refuse(
                    "action", tooManySteps.getMessage() + " Here stop-all is a stop of each of the client's timers.");
        }
    }

    private static SessionChange add(SessionChange change, Action action, String timer, StartOptions options) {
        return switch (action) {
            case START -> change.start(timer, options);
            case STOP -> change.stop(timer);
            case PAUSE -> change.pause(timer);
            case RESUME -> change.resume(timer);
            case RESCHEDULE -> change.reschedule(timer, options);
            case STOP_ALL, FIRE_NOW -> throw new IllegalStateException("It is no step on one timer.");
        };
    }

    CompletionStage<byte[]> status(String timer, Fields query) {
        begin(query);
        return timers.timer(timer)
                .async()
                .status(query.sessionId())
                .thenApply(status -> Answers.status(status.orElseThrow(
                        () -> Problem.of(HttpStatus.NOT_FOUND, "The session has no timer '" + timer + "'."))));
    }

    CompletionStage<byte[]> current(String timer, Fields query) {
        begin(query);
        return timers.timer(timer)
                .async()
                .isCurrent(query.sessionId(), query.required("eventId", query.eventId))
                .thenApply(current -> Answers.flag("current", current));
    }

    /** Has the starter check the session id. A change does nothing until it is applied. */
    private SessionChange begin(Fields fields) {
        try {
            return timers.change(fields.sessionId());
        } catch (IllegalArgumentException refusal) {
            throw fields.refuse("sessionId", String.valueOf(refusal.getMessage()));
        }
    }

    private <T> T withOptions(Action action, String timer, Fields fields, Function<StartOptions, T> call) {
        try {
            return call.apply(fields.toOptions());
        } catch (IllegalArgumentException refusal) {
            throw blame(refusal, action, timer, fields);
        }
    }

    /** Finds the field by giving the starter one more at a time, in a change that is never applied. */
    private Problem blame(IllegalArgumentException refusal, Action action, String timer, Fields fields) {
        String why = String.valueOf(refusal.getMessage());
        StartOptions options = StartOptions.defaults();
        for (Fields.Option option : fields.options) {
            options = option.setter().apply(options);
            try {
                add(timers.change("trial"), action, timer, options);
            } catch (IllegalArgumentException trial) {
                if (why.equals(trial.getMessage())) {
                    return fields.refuse(option.field(), why);
                }
            }
        }
        return blameByName(refusal, List.of(fields));
    }

    /** For what the starter refuses only as it applies a call, such as unknown hours. */
    private static Problem blameByName(IllegalArgumentException refusal, List<Fields> candidates) {
        String why = String.valueOf(refusal.getMessage());
        for (Fields fields : candidates) {
            if (fields.hours != null && why.contains("hours '" + fields.hours + "'")) {
                return fields.refuse("hours", why);
            }
        }
        for (Fields fields : candidates) {
            for (Fields.Option option : fields.options) {
                if (why.contains(option.field())) {
                    return fields.refuse(option.field(), why);
                }
            }
        }
        return Problem.of(HttpStatus.BAD_REQUEST, why);
    }

    private static <T> T unlessRefused(T result, @Nullable Throwable failure, List<Fields> candidates) {
        if (failure == null) {
            return result;
        }
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        throw cause instanceof IllegalArgumentException refusal
                ? blameByName(refusal, candidates)
                : new CompletionException(cause);
    }
}
