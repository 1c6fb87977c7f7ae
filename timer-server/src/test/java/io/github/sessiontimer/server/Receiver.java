package io.github.sessiontimer.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Takes webhooks on loopback, and keeps each open until a test answers it. */
final class Receiver {

    /** One webhook, whose signature was valid. */
    record Hook(HttpExchange exchange, String body, JsonNode data) {

        String text(String field) {
            return data.path(field).asString();
        }

        void answer(int status, String content, String... header) throws IOException {
            if (header.length > 0) {
                exchange.getResponseHeaders().set(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, content.isEmpty() ? -1 : 0);
            exchange.getResponseBody().write(content.getBytes(UTF_8));
            exchange.close();
        }

        Hook acknowledge() throws IOException {
            answer(204, "");
            return this;
        }
    }

    private final Map<String, BlockingQueue<Hook>> bySession = new ConcurrentHashMap<>();
    private final HttpServer server;

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 2000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::take);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void take(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        try {
            new Webhook(Server.SECRET)
                    .verify(body, java.net.http.HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true));
        } catch (Exception wrongSignature) {
            throw new IOException(wrongSignature);
        }
        Hook hook = new Hook(exchange, body, JsonMapper.shared().readTree(body).path("data"));
        of(hook.text("sessionId")).add(hook);
    }

    BlockingQueue<Hook> of(String sessionId) {
        return bySession.computeIfAbsent(sessionId, unused -> new LinkedBlockingQueue<>());
    }

    Hook next(String sessionId) throws InterruptedException {
        Hook hook = of(sessionId).poll(60, TimeUnit.SECONDS);
        assertThat(hook).as("a webhook for %s", sessionId).isNotNull();
        return hook;
    }
}
