package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.internal.page.OperatorsPage;
import java.util.List;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/**
 * Leads from {@code /ui/} to {@code /ui}. Only a route that takes all remaining segments matches a trailing slash. An
 * operation cannot set a {@code Location} header, so it answers with a page that goes there.
 */
@EndpointWebExtension(endpoint = SessionTimersEndpoint.class)
public class TrailingSlashRoute {

    /** {@code GET} of any path that no other route has */
    @ReadOperation
    public WebEndpointResponse<?> unmatched(@Selector(match = Selector.Match.ALL_REMAINING) String... segments) {
        return List.of(segments).equals(List.of("ui"))
                ? OperatorsPage.wayFromTrailingSlash()
                : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }
}
