package io.github.sessiontimer.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.server.config.Client;
import io.github.sessiontimer.server.config.ServerSettings;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;

/**
 * Answers every request on the server's port: it checks the token, finds the route, reads the fields and writes the
 * answer. Spring takes it in place of WebFlux's dispatcher, whose work for a request is several times that of a call.
 */
@Component
final class ApiHandler implements HttpHandler {

    private static final Log log = LogFactory.getLog(ApiHandler.class);
    private static final String BEARER = "Bearer ";

    private final Bodies bodies = new Bodies();
    private final List<Client> clients;
    private final Routes routes;
    private final TimerCalls calls;

    ApiHandler(ServerSettings settings, Routes routes, TimerCalls calls) {
        this.clients = settings.clients();
        this.routes = routes;
        this.calls = calls;
    }

    @Override
    public Mono<Void> handle(ServerHttpRequest request, ServerHttpResponse response) {
        return Mono.defer(() -> answer(request, response))
                .onErrorResume(failure -> refuse(response, failure))
                .flatMap(json -> {
                    HttpHeaders headers = response.getHeaders();
                    if (!headers.containsHeader(HttpHeaders.CONTENT_TYPE)) {
                        headers.set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
                    }
                    headers.setContentLength(json.length);
                    return response.writeWith(Mono.just(response.bufferFactory().wrap(json)));
                });
    }

    private Mono<byte[]> answer(ServerHttpRequest request, ServerHttpResponse response) {
        Client client = authenticate(request, response);
        Routes.Match match = routes.find(request.getURI().getRawPath());
        Routes.Route route = match.route();
        if (!route.method().equals(request.getMethod())) {
            response.getHeaders().setAllow(Set.of(route.method()));
            throw Problem.of(HttpStatus.METHOD_NOT_ALLOWED, "This route takes " + route.method() + ".");
        }
        if (!match.timer().isEmpty()) {
            calls.checkAccess(client, match.timer(), "timer");
        }
        String query = request.getURI().getRawQuery();
        Function<Fields, Mono<byte[]>> call = fields -> Mono.fromFuture(
                route.handler().answer(client, match.timer(), fields).toCompletableFuture(),
                /* suppressCancel= */ true);
        if (route.method().equals(HttpMethod.GET)) {
            return call.apply(Queries.parse(query, route.fields()));
        }
        if (query != null) {
            Queries.parse(query, List.of());
        }
        return bodies.read(request).flatMap(body -> call.apply(BodyParser.parse(body, route.fields())));
    }

    /** Compares with every client's token, so that the time tells nothing of any. */
    private Client authenticate(ServerHttpRequest request, ServerHttpResponse response) {
        String header = request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION);
        Client found = null;
        if (header != null && StringUtils.startsWithIgnoreCase(header, BEARER)) {
            byte[] presented = header.substring(BEARER.length()).strip().getBytes(UTF_8);
            for (Client client : clients) {
                found = client.hasToken(presented) ? client : found;
            }
        }
        if (found == null) {
            response.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            throw Problem.of(HttpStatus.UNAUTHORIZED, "Send a client's token as 'Authorization: Bearer <token>'.");
        }
        return found;
    }

    private static Mono<byte[]> refuse(ServerHttpResponse response, Throwable failure) {
        if (failure instanceof AbortedException || failure instanceof IOException) {
            return Mono.empty(); // The client has gone.
        }
        Problem problem = problemOf(failure);
        response.setStatusCode(problem.status());
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return Mono.just(problem.toJson());
    }

    private static Problem problemOf(Throwable failure) {
        if (failure instanceof Problem problem) {
            return problem;
        }
        if (failure instanceof TimerStoreUnavailableException unavailable) {
            // The starter logs an outage, with Redis's address, which is none of a client's business.
            return Problem.unavailable(
                    "Redis is away, or cannot take the call now. Try again.", unavailable.mayHaveHappened());
        }
        log.error("A request failed.", failure);
        return Problem.of(HttpStatus.INTERNAL_SERVER_ERROR, "The call failed. The server's log has the reason.");
    }
}
