package io.github.sessiontimer.internal.endpoint;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NO_CONTENT;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE;

import io.github.sessiontimer.SessionTimerException;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** Gives each outcome of a route its HTTP status. */
final class Responses {

    private static final int STATUS_CONFLICT = 409;

    private Responses() {}

    /** Answers a failure with its message, which the host's error page would leave out. */
    static WebEndpointResponse<OperationResponseBody> guarded(
            Supplier<WebEndpointResponse<OperationResponseBody>> operation) {
        try {
            return operation.get();
        } catch (IllegalArgumentException e) {
            return problem(STATUS_BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (SessionTimerException e) {
            return problem(STATUS_SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    static WebEndpointResponse<OperationResponseBody> ok(OperationResponseBody body) {
        return new WebEndpointResponse<>(body);
    }

    static WebEndpointResponse<OperationResponseBody> noContent() {
        return new WebEndpointResponse<>(STATUS_NO_CONTENT);
    }

    static WebEndpointResponse<OperationResponseBody> noContentIf(boolean found, String ifNotFound) {
        return found ? noContent() : problem(STATUS_NOT_FOUND, ifNotFound);
    }

    static WebEndpointResponse<OperationResponseBody> conflict(String reason) {
        return problem(STATUS_CONFLICT, reason);
    }

    static WebEndpointResponse<OperationResponseBody> unknownSegment(String segment, String choices) {
        return problem(STATUS_NOT_FOUND, "Unknown path segment '" + segment + "'. Here it is " + choices + ".");
    }

    private static WebEndpointResponse<OperationResponseBody> problem(int status, String error) {
        return new WebEndpointResponse<>(new Reports.Problem(error), status);
    }
}
