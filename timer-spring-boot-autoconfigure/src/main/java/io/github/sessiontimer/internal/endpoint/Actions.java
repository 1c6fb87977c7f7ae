package io.github.sessiontimer.internal.endpoint;

import static io.github.sessiontimer.internal.endpoint.Arguments.requiredField;
import static io.github.sessiontimer.internal.endpoint.Responses.conflict;
import static io.github.sessiontimer.internal.endpoint.Responses.noContent;
import static io.github.sessiontimer.internal.endpoint.Responses.noContentIf;
import static io.github.sessiontimer.internal.endpoint.Responses.ok;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.service.KnownTimers;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** Carries out the {@code action} of each of the endpoint's POST routes. */
public final class Actions {

    private final SessionTimerService timers;
    private final SessionTimerAdmin admin;

    private final KnownTimers known;

    public Actions(SessionTimerService timers, SessionTimerAdmin admin, KnownTimers known) {
        this.known = known;
        this.timers = timers;
        this.admin = admin;
    }

    WebEndpointResponse<OperationResponseBody> onEveryTimer(
            @Nullable String action, @Nullable String group, @Nullable String timer, @Nullable String sessionId) {
        return switch (requiredField("action", action)) {
            case "suspend-group" -> suspendGroup(wholeGroup(group, timer, sessionId));
            case "resume-group" -> resumeGroup(wholeGroup(group, timer, sessionId));
            case "stop-group" -> ok(new Reports.Changed(admin.stopGroup(wholeGroup(group, timer, sessionId))));
            case "stop-session" -> stopSession(wholeSession(sessionId, group, timer));
            case "erase" ->
                noContentIf(admin.erase(wholeSession(sessionId, group, timer)), "Redis has nothing of this session.");
            default -> throw unknown(action, "suspend-group, resume-group, stop-group, stop-session or erase");
        };
    }

    private WebEndpointResponse<OperationResponseBody> suspendGroup(String group) {
        try {
            admin.suspendGroup(group);
            return noContent();
        } catch (IllegalStateException tooMany) {
            return conflict(String.valueOf(tooMany.getMessage()));
        }
    }

    private WebEndpointResponse<OperationResponseBody> resumeGroup(String group) {
        admin.resumeGroup(group);
        return noContent();
    }

    private static String wholeGroup(@Nullable String group, @Nullable String timer, @Nullable String sessionId) {
        refuseNarrowing("timer", timer, "is for the group's sessions of every timer");
        refuseNarrowing("sessionId", sessionId, "is for all of the group's sessions");
        return requiredField("group", group);
    }

    private WebEndpointResponse<OperationResponseBody> stopSession(String sessionId) {
        return ok(new Reports.Changed(timers.stopAll(sessionId).values().stream()
                .filter(Actions::stoppedSomething)
                .count()));
    }

    private static String wholeSession(@Nullable String sessionId, @Nullable String group, @Nullable String timer) {
        String reach = "is for all timers of the session";
        refuseNarrowing("timer", timer, reach);
        refuseNarrowing("group", group, reach);
        return requiredField("sessionId", sessionId);
    }

    WebEndpointResponse<OperationResponseBody> onDelivery(
            String timer, @Nullable String action, @Nullable String group) {
        refuseNarrowing(
                "group",
                group,
                "is for the whole timer. For one group, post suspend-group or resume-group to the endpoint itself");
        switch (requiredField("action", action)) {
            case "suspend" -> admin.suspendDelivery(timer);
            case "resume" -> admin.resumeDelivery(timer);
            default -> throw unknown(action, "suspend or resume");
        }
        return noContent();
    }

    WebEndpointResponse<OperationResponseBody> onDeadLetters(
            String timer,
            @Nullable String action,
            @Nullable String sessionId,
            @Nullable String group,
            @Nullable String diedBy) {
        String notFound = "This session has no dead letter of the timer '" + timer + "'.";
        return switch (requiredField("action", action)) {
            case "replay" -> noContentIf(admin.replay(timer, ownerOfLetters(sessionId, group, diedBy)), notFound);
            case "discard" -> noContentIf(admin.discard(timer, ownerOfLetters(sessionId, group, diedBy)), notFound);
            case "replay-all" ->
                onAll(
                        sessionId,
                        diedBy,
                        by -> group == null ? admin.replayAll(timer, by) : admin.replayAll(timer, group, by));
            case "discard-all" ->
                onAll(
                        sessionId,
                        diedBy,
                        by -> group == null ? admin.discardAll(timer, by) : admin.discardAll(timer, group, by));
            default -> throw unknown(action, "replay or discard, or replay-all or discard-all");
        };
    }

    private static String ownerOfLetters(@Nullable String sessionId, @Nullable String group, @Nullable String diedBy) {
        String reach = "is for all of the session's dead letters of the timer";
        refuseNarrowing("group", group, reach);
        refuseNarrowing("diedBy", diedBy, reach);
        return requiredField("sessionId", sessionId);
    }

    private static WebEndpointResponse<OperationResponseBody> onAll(
            @Nullable String sessionId, @Nullable String diedBy, ToLongFunction<Instant> action) {
        refuseNarrowing(
                "sessionId",
                sessionId,
                "is for all dead letters of the timer or of a group, where replay and discard are for one session");
        return ok(new Reports.Changed(
                action.applyAsLong(diedBy == null ? Instant.MAX : Arguments.instant("diedBy", diedBy))));
    }

    /** Whoever sends such a field expects it to narrow the action, which would then reach more timers than they meant. */
    private static void refuseNarrowing(String field, @Nullable String value, String reach) {
        if (value != null) {
            throw new IllegalArgumentException("This action takes no '" + field + "'. It " + reach + ".");
        }
    }

    WebEndpointResponse<OperationResponseBody> onSession(
            String timer,
            @Nullable String action,
            @Nullable String sessionId,
            @Nullable String group,
            @Nullable String remaining,
            @Nullable String deadline) {
        refuseNarrowing("group", group, "is for the session's timer, whatever its group");
        String id = requiredField("sessionId", sessionId);
        if ("stop".equals(action) && !known.isDeclared(known.timer(timer))) {
            Limits.checkSessionId(id);
            Command.Stop stop = new Command.Stop(known.timer(timer), OptionalLong.empty());
            return noContentIf(
                    stoppedSomething(Inspector.await(known.store().apply(id, stop))),
                    "This session has no such timer.");
        }
        SessionTimer named = timers.timer(timer);
        String subject = "The timer '" + timer + "' of this session ";
        String notWaiting = subject + "is absent, has fired, is a dead letter or is in a handler.";
        return switch (requiredField("action", action)) {
            case "reschedule" -> noContentIf(named.reschedule(id, newTime(remaining, deadline)), notWaiting);
            case "fire-now", "fireNow" -> noContentIf(named.fireNow(id), notWaiting);
            case "pause" -> noContentIf(named.pause(id), subject + "is paused already, or has no stage to come.");
            case "resume" -> noContentIf(named.resume(id), subject + "is not paused.");
            case "stop" -> noContentIf(stoppedSomething(named.stop(id)), subject + "is absent or has fired.");
            default -> throw unknown(action, "reschedule, fire-now, pause, resume or stop");
        };
    }

    private static boolean stoppedSomething(StopResult result) {
        return result == StopResult.STOPPED || result == StopResult.FIRING;
    }

    private static StartOptions newTime(@Nullable String remaining, @Nullable String deadline) {
        if (remaining != null && deadline == null) {
            return StartOptions.defaults().timeout(Arguments.duration("remaining", remaining));
        }
        if (deadline != null && remaining == null) {
            return StartOptions.defaults().deadline(Arguments.instant("deadline", deadline));
        }
        throw new IllegalArgumentException("A reschedule needs one of the JSON fields 'remaining' and 'deadline'.");
    }

    private static IllegalArgumentException unknown(@Nullable String action, String choices) {
        return new IllegalArgumentException("Unknown action '" + action + "'. Here it is " + choices + ".");
    }
}
