package io.github.sessiontimer.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.server.config.Webhook;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Signs and sends one timer's timeouts. It has its own connections, so that its receiver can hold up no other. */
final class WebhookSender implements AutoCloseable {

    /** Below the 5 s after which Node and others close an idle connection, which would fail a request sent just then. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(4);

    private final Webhook webhook;
    private final List<com.standardwebhooks.Webhook> signers;
    private final ReceiverAnswers answers;
    private final ConnectionProvider connections;
    private final HttpClient.RequestSender post;

    WebhookSender(Webhook webhook) {
        this.webhook = webhook;
        this.signers = webhook.secrets().stream().map(WebhookSender::signerOf).toList();
        this.answers = new ReceiverAnswers(webhook);
        // The starter's `workers` and `concurrency` bound the requests, so none waits for a connection.
        this.connections = ConnectionProvider.builder("webhook-" + webhook.timer())
                .maxConnections(Integer.MAX_VALUE)
                .maxIdleTime(MAX_IDLE)
                .evictInBackground(MAX_IDLE)
                .lifo()
                .build();
        HttpClient client = HttpClient.create(connections)
                .followRedirect(false)
                .headers(headers -> headers.set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                        .set(HttpHeaderNames.USER_AGENT, "session-timer"));
        this.post = client.post().uri(webhook.url().toASCIIString());
        // Loads the resolver and the native libraries now, which would make the first timeout late.
        client.warmup().block();
    }

    private static com.standardwebhooks.Webhook signerOf(String secret) {
        try {
            return new com.standardwebhooks.Webhook(secret);
        } catch (EmptyWebhookSecretException e) {
            throw new IllegalStateException("The settings were checked.", e);
        }
    }

    /** Cancelling the future closes the connection. */
    CompletableFuture<Void> send(SessionTimeoutEvent event) {
        String id = event.eventId();
        byte[] body = TimeoutBody.of(event, id);
        long now = Instant.now().getEpochSecond();
        String signatures = sign(id, now, new String(body, UTF_8));
        return post.send((request, out) -> {
                    request.header("webhook-id", id)
                            .header("webhook-timestamp", Long.toString(now))
                            .header("webhook-signature", signatures)
                            .header(HttpHeaderNames.CONTENT_LENGTH, Integer.toString(body.length));
                    return out.send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body)));
                })
                .response((response, content) -> answers.follow(event, response, content))
                .then()
                .onErrorMap(IOException.class, broken -> new WebhookFailure(webhook, "gave no answer: " + broken))
                .timeout(webhook.timeout(), Mono.error(this::tooLate))
                .toFuture();
    }

    private String sign(String id, long timestamp, String body) {
        StringJoiner signatures = new StringJoiner(" ");
        for (com.standardwebhooks.Webhook signer : signers) {
            try {
                signatures.add(signer.sign(id, timestamp, body));
            } catch (WebhookSigningException e) {
                throw new IllegalStateException("This JVM cannot sign with HMAC-SHA256.", e);
            }
        }
        return signatures.toString();
    }

    private WebhookFailure tooLate() {
        return new WebhookFailure(
                webhook, "did not answer within " + webhook.timeout().toMillis() + " ms.");
    }

    @Override
    public void close() {
        connections.dispose();
    }
}
