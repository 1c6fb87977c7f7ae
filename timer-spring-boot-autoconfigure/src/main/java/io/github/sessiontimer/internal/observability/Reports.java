package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint answers. Actuator writes these with its own mapper, so the host's JSON settings do not apply. */
public final class Reports {

    private Reports() {}

    static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    public record Overview(String namespace, int shards, Map<String, Timer> timers) implements OperationResponseBody {}

    /**
     * One timer's shared counts, and this instance's part in it.
     *
     * @param listeners this instance's, by stage
     * @param notes what may hold up the backlog, as far as this instance can tell
     */
    public record Timer(
            long pending,
            long backlog,
            double overdueSeconds,
            long firing,
            long dead,
            boolean suspended,
            Map<String, List<String>> listeners,
            @Nullable Double pollAgeSeconds,
            List<String> notes) {}

    public record Session(String sessionId, Map<String, Status> timers) implements OperationResponseBody {}

    public record Status(TimerStatus.State state, String stage, String dueAt, double remainingSeconds, int attempt) {

        static Status of(TimerStatus status) {
            return new Status(
                    status.state(),
                    status.stage(),
                    status.dueAt().toString(),
                    seconds(status.remaining()),
                    status.attempt());
        }
    }

    public record DeadLetters(String timer, int page, int pageSize, long total, List<Letter> deadLetters)
            implements OperationResponseBody {}

    /** A dead letter without its payload. */
    public record Letter(
            String sessionId, String stage, String eventId, String dueAt, String failedAt, int attempts, String error) {

        /** A JSON parser's complaint quotes the payload. The log of the instance that failed has all of it. */
        private static final Pattern QUOTED_PAYLOAD = Pattern.compile("(?s)(The payload cannot be read as \\S+): .*");

        static Letter of(DeadLetter letter) {
            return new Letter(
                    letter.sessionId(),
                    letter.stage(),
                    letter.eventId(),
                    letter.dueAt().toString(),
                    letter.failedAt().toString(),
                    letter.attempts(),
                    QUOTED_PAYLOAD.matcher(letter.error()).replaceFirst("$1"));
        }
    }

    public record Problem(String error) implements OperationResponseBody {}
}
