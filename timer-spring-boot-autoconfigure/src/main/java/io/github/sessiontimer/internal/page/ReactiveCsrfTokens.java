package io.github.sessiontimer.internal.page;

import java.util.Map;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Actuator does not give an operation the exchange. Spring Security puts it into Reactor's context, where the body
 * finds it once WebFlux subscribes.
 */
public final class ReactiveCsrfTokens implements CsrfTokens {

    @Override
    public Mono<Map<String, String>> headersForWrites() {
        return Mono.deferContextual(
                        context -> Mono.justOrEmpty(context.<ServerWebExchange>getOrEmpty(ServerWebExchange.class)))
                .flatMap(exchange -> exchange.getAttributeOrDefault(CsrfToken.class.getName(), Mono.<CsrfToken>empty()))
                .map(token -> Map.of(token.getHeaderName(), token.getToken()))
                .defaultIfEmpty(Map.of());
    }
}
