package io.github.sessiontimer.internal.observability;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NO_CONTENT;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * {@code /actuator/sessiontimers}. Actuator tells operations apart only by their number of path segments, so the fixed
 * words are selectors too. A session id is never one, since servers refuse or rewrite many characters in a path.
 */
@WebEndpoint(id = "sessiontimers", defaultAccess = Access.READ_ONLY)
public class SessionTimersEndpoint {

    private static final String DEAD_LETTERS = "dead-letters";

    private final Inspector inspector;
    private final SessionTimerAdmin admin;

    public SessionTimersEndpoint(Inspector inspector, SessionTimerAdmin admin) {
        this.inspector = inspector;
        this.admin = admin;
    }

    /** {@code GET /} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> overview() {
        return guarded(() -> ok(inspector.overview()));
    }

    /** {@code GET /session?id=...} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> session(@Selector String view, String id) {
        return under(view, "session", () -> ok(inspector.session(id)));
    }

    /** {@code GET /{timer}/dead-letters} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> firstDeadLetters(@Selector String timer, @Selector String view) {
        return deadLetters(timer, view, 0);
    }

    /** {@code GET /{timer}/dead-letters/{page}} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> deadLetters(
            @Selector String timer, @Selector String view, @Selector int page) {
        return under(view, DEAD_LETTERS, () -> ok(inspector.deadLetters(timer, page)));
    }

    /** {@code POST /{timer}} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeDelivery(@Selector String timer, String action) {
        return guarded(() -> {
            switch (action) {
                case "suspend" -> admin.suspendDelivery(timer);
                case "resume" -> admin.resumeDelivery(timer);
                default -> throw unknownAction(action, "suspend or resume");
            }
            return new WebEndpointResponse<>(STATUS_NO_CONTENT);
        });
    }

    /** {@code POST /{timer}/dead-letters} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeDeadLetter(
            @Selector String timer, @Selector String view, String action, String sessionId) {
        return under(view, DEAD_LETTERS, () -> {
            boolean found = switch (action) {
                case "replay" -> admin.replay(timer, sessionId);
                case "discard" -> admin.discard(timer, sessionId);
                default -> throw unknownAction(action, "replay or discard");
            };
            return found
                    ? new WebEndpointResponse<>(STATUS_NO_CONTENT)
                    : problem(STATUS_NOT_FOUND, "This session has no dead letter of the timer '" + timer + "'.");
        });
    }

    private static IllegalArgumentException unknownAction(String action, String choices) {
        return new IllegalArgumentException("Unknown action '" + action + "'. Here it is " + choices + ".");
    }

    private static WebEndpointResponse<OperationResponseBody> under(
            String view, String expected, Supplier<WebEndpointResponse<OperationResponseBody>> operation) {
        return view.equals(expected)
                ? guarded(operation)
                : problem(STATUS_NOT_FOUND, "Unknown path segment '" + view + "'. Here it is '" + expected + "'.");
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
