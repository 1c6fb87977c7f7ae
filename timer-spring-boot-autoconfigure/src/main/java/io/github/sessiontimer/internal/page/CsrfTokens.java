package io.github.sessiontimer.internal.page;

import java.util.Map;

/** Finds the CSRF token that Spring Security has made for the current request. */
@FunctionalInterface
public interface CsrfTokens {

    CsrfTokens NONE = Map::of;

    /**
     * Returns a response body with the headers that a write must carry: a map, or under WebFlux a {@code Mono} of one.
     * The map is empty if CSRF protection is off.
     */
    Object headersForWrites();
}
