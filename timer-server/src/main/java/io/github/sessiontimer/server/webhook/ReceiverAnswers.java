package io.github.sessiontimer.server.webhook;

import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.server.config.Webhook;
import io.github.sessiontimer.server.json.Durations;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClientResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Turns a receiver's answer into what a listener would do: return, snooze or throw. */
final class ReceiverAnswers {

    /** Only a snooze is of interest in a body, so the connection is closed on one that is larger. */
    private static final int MAX_BODY_BYTES = 16 << 10;

    private static final Duration MAX_RETRY_AFTER = Duration.ofDays(3650);

    private final Webhook webhook;

    ReceiverAnswers(Webhook webhook) {
        this.webhook = webhook;
    }

    Mono<Void> follow(SessionTimeoutEvent event, HttpClientResponse response, ByteBufFlux body) {
        int status = response.status().code();
        if (status / 100 != 2) {
            return Mono.error(failureOf(status, response.responseHeaders().get(HttpHeaderNames.RETRY_AFTER)));
        }
        ByteArrayOutputStream read = new ByteArrayOutputStream(0);
        return body.all(chunk -> {
                    boolean fits = chunk.readableBytes() <= MAX_BODY_BYTES - read.size();
                    if (fits) {
                        read.writeBytes(ByteBufUtil.getBytes(chunk));
                    }
                    return fits;
                })
                .doOnNext(whole -> {
                    if (whole && read.size() > 0) {
                        snoozeIfAsked(event, read.toByteArray());
                    }
                })
                .then();
    }

    private RuntimeException failureOf(int status, @Nullable String retryAfter) {
        WebhookFailure failure = new WebhookFailure(
                webhook, "answered " + status + (status / 100 == 3 ? ". Redirects are not followed." : "."));
        if (status == 410) {
            return new PermanentFailureException(String.valueOf(failure.getMessage()));
        }
        Duration wait = retryAfter != null && (status == 429 || status == 503) ? waitOf(retryAfter.strip()) : null;
        return wait == null ? failure : new RetryAfterException(wait, failure);
    }

    /** Reads seconds or a date, and returns null for anything else. */
    private static @Nullable Duration waitOf(String retryAfter) {
        Duration wait;
        if (retryAfter.matches("\\d{1,18}")) {
            wait = Duration.ofSeconds(Long.parseLong(retryAfter));
        } else {
            Date date = DateFormatter.parseHttpDate(retryAfter);
            if (date == null) {
                return null;
            }
            wait = Duration.between(Instant.now(), date.toInstant());
        }
        if (wait.isNegative()) {
            return Duration.ZERO;
        }
        return wait.compareTo(MAX_RETRY_AFTER) > 0 ? MAX_RETRY_AFTER : wait;
    }

    /** A snooze that cannot be read is a failure, as to ignore it would end a timer that the receiver wants again. */
    private void snoozeIfAsked(SessionTimeoutEvent event, byte[] body) {
        JsonNode snooze;
        try {
            snooze = JsonMapper.shared().readTree(body).path("snooze");
        } catch (JacksonException notJson) {
            return;
        }
        if (snooze.isMissingNode() || snooze.isNull()) {
            return;
        }
        Duration delay = snooze.isString() ? Durations.parse(snooze.stringValue()) : null;
        if (delay == null) {
            throw new WebhookFailure(webhook, "answered with a snooze that is no duration. " + Durations.HOW_TO_WRITE);
        }
        event.snooze(delay);
    }
}
