package io.github.sessiontimer.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.server.json.Json;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A refusal, which goes out by RFC 9457. */
final class Problem extends RuntimeException {

    private static final long serialVersionUID = 1L;
    private static final int MAX_QUOTED = 100;

    private final HttpStatus status;
    private final @Nullable String field;
    private final boolean mayHaveHappened;

    private Problem(HttpStatus status, @Nullable String field, String detail, boolean mayHaveHappened) {
        super(detail, null, false, false);
        this.status = status;
        this.field = field;
        this.mayHaveHappened = mayHaveHappened;
    }

    static Problem of(HttpStatus status, String detail) {
        return new Problem(status, null, detail, false);
    }

    static Problem of(HttpStatus status, String field, String detail) {
        return new Problem(status, field, field + ": " + detail, false);
    }

    static Problem badField(String field, String detail) {
        return of(HttpStatus.BAD_REQUEST, field, detail);
    }

    static Problem unavailable(String detail, boolean mayHaveHappened) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, null, detail, mayHaveHappened);
    }

    /** Returns as much of the input as an answer repeats. */
    static String excerpt(String input) {
        return input.length() <= MAX_QUOTED ? input : input.substring(0, MAX_QUOTED) + "...";
    }

    HttpStatus status() {
        return status;
    }

    byte[] toJson() {
        return Json.object(json -> {
            json.writeStringProperty("type", "about:blank");
            json.writeStringProperty("title", status.getReasonPhrase());
            json.writeNumberProperty("status", status.value());
            json.writeStringProperty("detail", printable(String.valueOf(getMessage())));
            if (field != null) {
                json.writeStringProperty("field", printable(field));
            }
            if (status == HttpStatus.SERVICE_UNAVAILABLE) {
                json.writeBooleanProperty("mayHaveHappened", mayHaveHappened);
            }
        });
    }

    /** Quoted input may hold half of a surrogate pair, which strict parsers refuse. */
    private static String printable(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }
}
