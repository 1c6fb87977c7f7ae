package io.github.sessiontimer.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.server.config.Webhook;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.util.AttributeKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Signs and sends one timer's timeouts. It has its own connections, so that its receiver can hold up no other. */
final class WebhookSender implements AutoCloseable {

    /** Below the 5 s after which Node and others close an idle connection. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(4);

    private static final AttributeKey<Boolean> USED = AttributeKey.valueOf(WebhookSender.class, "used");

    private final Webhook webhook;
    private final List<com.standardwebhooks.Webhook> signers;
    private final ReceiverAnswers answers;
    private final ConnectionProvider connections;
    private final HttpClient.RequestSender pooled;
    private final HttpClient.RequestSender unpooled;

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
        HttpClient client = HttpClient.create(connections);
        this.pooled = senderOf(client, webhook);
        this.unpooled = senderOf(HttpClient.newConnection(), webhook);
        // Loads the resolver and the native libraries for both now, which would make the first timeout late.
        client.warmup().block();
    }

    private static HttpClient.RequestSender senderOf(HttpClient client, Webhook webhook) {
        return client.followRedirect(false)
                .headers(headers -> headers.set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                        .set(HttpHeaderNames.USER_AGENT, "session-timer"))
                .post()
                .uri(webhook.url().toASCIIString());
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
        return post(pooled, event)
                .onErrorMap(IOException.class, broken -> new WebhookFailure(webhook, "gave no answer: " + broken))
                .timeout(webhook.timeout(), Mono.error(this::tooLate))
                .toFuture();
    }

    /** A receiver may close a kept connection just as a request leaves. That request goes again on a new one. */
    private Mono<Void> post(HttpClient.RequestSender sender, SessionTimeoutEvent event) {
        AtomicBoolean waitsOnKeptConnection = new AtomicBoolean();
        String id = event.eventId();
        byte[] body = TimeoutBody.of(event, id);
        long now = Instant.now().getEpochSecond();
        String signatures = sign(id, now, new String(body, UTF_8));
        return sender.send((request, out) -> {
                    out.withConnection(connection -> waitsOnKeptConnection.set(
                            connection.channel().attr(USED).getAndSet(true) != null));
                    request.header("webhook-id", id)
                            .header("webhook-timestamp", Long.toString(now))
                            .header("webhook-signature", signatures)
                            .header(HttpHeaderNames.CONTENT_LENGTH, Integer.toString(body.length));
                    return out.send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body)));
                })
                .response((response, content) -> {
                    waitsOnKeptConnection.set(false);
                    return answers.follow(event, response, content);
                })
                .then()
                .onErrorResume(broken -> waitsOnKeptConnection.get() ? post(unpooled, event) : Mono.error(broken));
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
