package io.github.sessiontimer.internal.observability;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NO_CONTENT;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.page.OperatorsPage;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;

/**
 * {@code /actuator/sessiontimers}. Actuator tells operations apart only by their number of path segments, so the fixed
 * words are selectors too. A session id is never one, since servers refuse or rewrite many characters in a path.
 *
 * <p>Arguments are optional strings and are checked here, because Actuator's own 400 does not say what was wrong.
 */
@SuppressWarnings("deprecation") // Spring's own @Nullable is the only one that both Boot 3.5 and Boot 4 read.
@WebEndpoint(id = "sessiontimers", defaultAccess = Access.READ_ONLY)
public class SessionTimersEndpoint {

    private static final String DEAD_LETTERS = "dead-letters";
    private static final String ID = "query parameter 'id'";
    private static final String ACTION = "JSON field 'action'";
    private static final String SESSION_ID = "JSON field 'sessionId'";

    private final Inspector inspector;
    private final SessionTimerAdmin admin;
    private final OutboxInspector outbox;
    private final SessionActions sessions;
    private final OperatorsPage operatorsPage;

    public SessionTimersEndpoint(
            Inspector inspector,
            SessionTimerAdmin admin,
            SessionActions sessions,
            OutboxInspector outbox,
            OperatorsPage operatorsPage) {
        this.inspector = inspector;
        this.admin = admin;
        this.sessions = sessions;
        this.outbox = outbox;
        this.operatorsPage = operatorsPage;
    }

    /** {@code GET /} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> overview() {
        return guarded(() -> ok(inspector.overview()));
    }

    /** {@code GET /session?id=...}, {@code /history?id=...}, {@code /group?id=...}, {@code /outbox}, and {@code /ui} with its files */
    @ReadOperation
    public Object session(@Selector String view, @Nullable String id) {
        Optional<WebEndpointResponse<?>> ofPage = operatorsPage.answer(view);
        if (ofPage.isPresent()) {
            return ofPage.get();
        }
        return guarded(() -> switch (view) {
            case "session" -> ok(inspector.session(required(id, ID)));
            case "history" -> ok(inspector.history(required(id, ID)));
            case "group" -> ok(inspector.group(required(id, ID)));
            case "outbox" -> ok(outbox.report());
            default -> unknownSegment(view, "'session', 'history', 'group', 'outbox' or 'ui'");
        });
    }

    /** {@code GET /{timer}/timers}, {@code /{timer}/count} and {@code /{timer}/dead-letters} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> list(
            @Selector String timer,
            @Selector String view,
            @Nullable String state,
            @Nullable String group,
            @Nullable String dueBefore,
            @Nullable String limit,
            @Nullable String after) {
        ListParameters parameters = new ListParameters(state, group, dueBefore, limit, after);
        return guarded(() -> switch (view) {
            case "timers" -> ok(inspector.list(parameters.toQuery(timer)));
            case "count" -> ok(inspector.count(parameters.toQuery(timer)));
            case DEAD_LETTERS -> ok(inspector.deadLetters(timer, 0));
            default -> unknownSegment(view, "'timers', 'count' or 'dead-letters'");
        });
    }

    /** {@code GET /{timer}/dead-letters/{page}} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> deadLetters(
            @Selector String timer, @Selector String view, @Selector String page) {
        return under(view, DEAD_LETTERS, () -> ok(inspector.deadLetters(timer, pageNumber(page))));
    }

    /** {@code DELETE /outbox?id=...} */
    @DeleteOperation
    public WebEndpointResponse<OperationResponseBody> discardOutboxRow(@Selector String view, @Nullable String id) {
        return under(
                view,
                "outbox",
                () -> outbox.discard(required(id, "query parameter 'id'"))
                        ? new WebEndpointResponse<>(STATUS_NO_CONTENT)
                        : problem(STATUS_NOT_FOUND, "The outbox has no failed row with this id."));
    }

    /** {@code POST /{timer}} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeDelivery(@Selector String timer, @Nullable String action) {
        return guarded(() -> {
            switch (required(action, ACTION)) {
                case "suspend" -> admin.suspendDelivery(timer);
                case "resume" -> admin.resumeDelivery(timer);
                default -> throw unknownAction(action, "suspend or resume");
            }
            return new WebEndpointResponse<>(STATUS_NO_CONTENT);
        });
    }

    /** {@code POST /{timer}/session} and {@code POST /{timer}/dead-letters} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> change(
            @Selector String timer,
            @Selector String view,
            @Nullable String action,
            @Nullable String sessionId,
            @Nullable String remaining,
            @Nullable String deadline) {
        if (!view.equals("session")) {
            return changeDeadLetter(timer, view, action, sessionId);
        }
        return guarded(() -> {
            String id = required(sessionId, SESSION_ID);
            boolean found = switch (required(action, ACTION)) {
                case "reschedule" -> sessions.reschedule(timer, id, remaining, deadline);
                case "fire-now", "fireNow" -> sessions.fireNow(timer, id);
                default -> throw unknownAction(action, "reschedule or fire-now");
            };
            return found
                    ? new WebEndpointResponse<>(STATUS_NO_CONTENT)
                    : problem(
                            STATUS_NOT_FOUND,
                            "The timer '" + timer
                                    + "' of this session is absent, has fired, is a dead letter or is in a handler.");
        });
    }

    private WebEndpointResponse<OperationResponseBody> changeDeadLetter(
            String timer, String view, @Nullable String action, @Nullable String sessionId) {
        return under(view, DEAD_LETTERS, () -> switch (required(action, ACTION)) {
            case "replay" -> deadLetterChanged(timer, admin.replay(timer, required(sessionId, SESSION_ID)));
            case "discard" -> deadLetterChanged(timer, admin.discard(timer, required(sessionId, SESSION_ID)));
            case "replay-all" -> changedAll(sessionId, () -> admin.replayAll(timer));
            case "discard-all" -> changedAll(sessionId, () -> admin.discardAll(timer));
            default -> throw unknownAction(action, "replay or discard, or replay-all or discard-all");
        });
    }

    /** {@code POST /} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeGroup(@Nullable String action, @Nullable String group) {
        return guarded(() -> {
            if (!required(action, ACTION).equals("stop-group")) {
                throw unknownAction(action, "stop-group");
            }
            return ok(new Reports.Changed(admin.stopGroup(required(group, "JSON field 'group'"))));
        });
    }

    private static WebEndpointResponse<OperationResponseBody> deadLetterChanged(String timer, boolean found) {
        return found
                ? new WebEndpointResponse<>(STATUS_NO_CONTENT)
                : problem(STATUS_NOT_FOUND, "This session has no dead letter of the timer '" + timer + "'.");
    }

    private static WebEndpointResponse<OperationResponseBody> changedAll(
            @Nullable String sessionId, LongSupplier action) {
        if (sessionId != null) {
            throw new IllegalArgumentException("This action is for all dead letters of the timer, so it takes no"
                    + " sessionId. For one session, the action is replay or discard.");
        }
        return ok(new Reports.Changed(action.getAsLong()));
    }

    private static String required(@Nullable String value, String name) {
        if (value == null) {
            throw new IllegalArgumentException("The " + name + " is missing.");
        }
        return value;
    }

    private static int pageNumber(String page) {
        try {
            return Integer.parseInt(page);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "The page '" + page + "' is not a whole number from 0 to " + Integer.MAX_VALUE + ".", e);
        }
    }

    private static IllegalArgumentException unknownAction(@Nullable String action, String choices) {
        return new IllegalArgumentException("Unknown action '" + action + "'. Here it is " + choices + ".");
    }

    private static WebEndpointResponse<OperationResponseBody> under(
            String view, String expected, Supplier<WebEndpointResponse<OperationResponseBody>> operation) {
        return view.equals(expected) ? guarded(operation) : unknownSegment(view, "'" + expected + "'");
    }

    private static WebEndpointResponse<OperationResponseBody> unknownSegment(String view, String choices) {
        return problem(STATUS_NOT_FOUND, "Unknown path segment '" + view + "'. Here it is " + choices + ".");
    }

    /** Answers with the message itself, which the host's error page would leave out. */
    private static WebEndpointResponse<OperationResponseBody> guarded(
            Supplier<WebEndpointResponse<OperationResponseBody>> operation) {
        try {
            return operation.get();
        } catch (IllegalArgumentException e) {
            return problem(STATUS_BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (SessionTimerException e) {
            return problem(STATUS_SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    private static WebEndpointResponse<OperationResponseBody> ok(OperationResponseBody body) {
        return new WebEndpointResponse<>(body);
    }

    private static WebEndpointResponse<OperationResponseBody> problem(int status, String error) {
        return new WebEndpointResponse<>(new Reports.Problem(error), status);
    }
}
