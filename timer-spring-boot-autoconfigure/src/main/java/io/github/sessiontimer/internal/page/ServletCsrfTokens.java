package io.github.sessiontimer.internal.page;

import java.util.Map;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Takes the token from the request's attributes, where Spring Security's filter has put it. */
public final class ServletCsrfTokens implements CsrfTokens {

    @Override
    public Map<String, String> headersForWrites() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        Object attribute = request == null
                ? null
                : request.getAttribute(CsrfToken.class.getName(), RequestAttributes.SCOPE_REQUEST);
        return attribute instanceof CsrfToken token ? Map.of(token.getHeaderName(), token.getToken()) : Map.of();
    }
}
