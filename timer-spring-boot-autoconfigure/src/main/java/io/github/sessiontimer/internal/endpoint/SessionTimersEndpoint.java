package io.github.sessiontimer.internal.endpoint;

import static io.github.sessiontimer.internal.endpoint.Arguments.pageNumber;
import static io.github.sessiontimer.internal.endpoint.Arguments.requiredId;
import static io.github.sessiontimer.internal.endpoint.Responses.guarded;
import static io.github.sessiontimer.internal.endpoint.Responses.noContentIf;
import static io.github.sessiontimer.internal.endpoint.Responses.ok;
import static io.github.sessiontimer.internal.endpoint.Responses.unknownSegment;

import io.github.sessiontimer.internal.page.OperatorsPage;
import java.util.Optional;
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
 * The routes of {@code /actuator/sessiontimers}. Actuator tells operations apart only by their number of path segments,
 * so the fixed words are selectors too. A session id is never one, since servers refuse or rewrite many characters in a
 * path.
 *
 * <p>Arguments are optional strings and are checked by {@link Arguments}, because Actuator's own 400 does not say what
 * was wrong.
 */
@SuppressWarnings("deprecation") // Spring's own @Nullable is the only one that both Boot 3.5 and Boot 4 read.
@WebEndpoint(id = SessionTimersEndpoint.ID, defaultAccess = Access.READ_ONLY)
public class SessionTimersEndpoint {

    public static final String ID = "sessiontimers";

    private final Inspector inspector;
    private final Actions actions;
    private final OutboxInspector outbox;
    private final OperatorsPage operatorsPage;

    public SessionTimersEndpoint(
            Inspector inspector, Actions actions, OutboxInspector outbox, OperatorsPage operatorsPage) {
        this.inspector = inspector;
        this.actions = actions;
        this.outbox = outbox;
        this.operatorsPage = operatorsPage;
    }

    /** {@code GET /} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> overview() {
        return guarded(() -> ok(inspector.overview()));
    }

    /** {@code GET /session}, {@code /history}, {@code /group}, {@code /suspended-groups}, {@code /time}, {@code /outbox}, and {@code /ui} with its files */
    @ReadOperation
    public Object read(@Selector String view, @Nullable String id) {
        Optional<WebEndpointResponse<?>> ofPage = operatorsPage.answer(view);
        if (ofPage.isPresent()) {
            return ofPage.get();
        }
        return guarded(() -> switch (view) {
            case "session" -> ok(inspector.session(requiredId(id)));
            case "history" -> ok(inspector.history(requiredId(id)));
            case "group" -> ok(inspector.group(requiredId(id)));
            case "suspended-groups" -> ok(inspector.suspendedGroups());
            case "time" -> ok(inspector.time());
            case "outbox" -> ok(outbox.report());
            default ->
                unknownSegment(view, "'session', 'history', 'group', 'suspended-groups', 'time', 'outbox' or 'ui'");
        });
    }

    /** {@code GET /{timer}/dead-letters}, {@code /{timer}/timers}, {@code /{timer}/count} and {@code /{timer}/backlog} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> readTimer(
            @Selector String timer,
            @Selector String view,
            @Nullable String state,
            @Nullable String stage,
            @Nullable String group,
            @Nullable String dueBefore,
            @Nullable String order,
            @Nullable String limit,
            @Nullable String after) {
        ListParameters parameters = new ListParameters(state, stage, group, dueBefore, order, limit, after);
        return guarded(() -> switch (view) {
            case "dead-letters" -> ok(inspector.deadLetters(timer, 0));
            case "timers" -> ok(inspector.list(timer, parameters));
            case "count" -> ok(inspector.count(parameters.toQuery(timer)));
            case "backlog" -> ok(inspector.backlog(timer, parameters));
            default -> unknownSegment(view, "'dead-letters', 'timers', 'count' or 'backlog'");
        });
    }

    /** {@code GET /{timer}/dead-letters/{page}} */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> deadLetters(
            @Selector String timer, @Selector String view, @Selector String page) {
        return view.equals("dead-letters")
                ? guarded(() -> ok(inspector.deadLetters(timer, pageNumber(page))))
                : unknownSegment(view, "'dead-letters'");
    }

    /** {@code POST /} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeEveryTimer(
            @Nullable String action, @Nullable String group, @Nullable String timer, @Nullable String sessionId) {
        return guarded(() -> actions.onEveryTimer(action, group, timer, sessionId));
    }

    /** {@code POST /{timer}} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeDelivery(
            @Selector String timer, @Nullable String action, @Nullable String group) {
        return guarded(() -> actions.onDelivery(timer, action, group));
    }

    /** {@code POST /{timer}/dead-letters} and {@code /{timer}/session} */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> changeSessions(
            @Selector String timer,
            @Selector String view,
            @Nullable String action,
            @Nullable String sessionId,
            @Nullable String group,
            @Nullable String remaining,
            @Nullable String deadline,
            @Nullable String diedBy) {
        return guarded(() -> switch (view) {
            case "dead-letters" -> actions.onDeadLetters(timer, action, sessionId, group, diedBy);
            case "session" -> actions.onSession(timer, action, sessionId, group, remaining, deadline);
            default -> unknownSegment(view, "'dead-letters' or 'session'");
        });
    }

    /** {@code DELETE /outbox} */
    @DeleteOperation
    public WebEndpointResponse<OperationResponseBody> discardOutboxRow(@Selector String view, @Nullable String id) {
        return view.equals("outbox")
                ? guarded(
                        () -> noContentIf(outbox.discard(requiredId(id)), "The outbox has no failed row with this id."))
                : unknownSegment(view, "'outbox'");
    }
}
