package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.model.HistoryNote;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint answers. Actuator writes these with its own mapper, so the host's JSON settings do not apply. */
public final class Reports {

    private Reports() {}

    static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    private static Map<String, String> deadlinesOf(TimerStatus status) {
        Map<String, String> deadlines = new LinkedHashMap<>();
        status.deadlines().forEach((stage, deadline) -> deadlines.put(stage, deadline.toString()));
        return deadlines;
    }

    public record Overview(String namespace, int shards, Map<String, Timer> timers, Set<String> suspendedGroups)
            implements OperationResponseBody {}

    /**
     * One timer's shared counts, and this instance's part in it.
     *
     * @param listeners this instance's, by stage
     * @param groupsBehind empty unless a timeout has been due for a second
     * @param notes what may hold up the backlog, as far as this instance can tell
     */
    public record Timer(
            long pending,
            long backlog,
            double overdueSeconds,
            long firing,
            long paused,
            long dead,
            boolean suspended,
            Map<String, List<String>> listeners,
            @Nullable Double pollAgeSeconds,
            List<GroupReports.Behind> groupsBehind,
            List<String> notes) {}

    /** Redis's clock. */
    public record Time(String now) implements OperationResponseBody {}

    /** Both maps are by timer, and leave out a timer of which the session has nothing. */
    public record Session(String sessionId, Map<String, Status> timers, Map<String, List<Letter>> deadLetters)
            implements OperationResponseBody {}

    public record Status(
            TimerStatus.State state,
            String stage,
            String dueAt,
            double remainingSeconds,
            int attempt,
            int occurrence,
            @Nullable Double usedSeconds,
            Map<String, String> deadlines) {

        static Status of(TimerStatus status) {
            return new Status(
                    status.state(),
                    status.stage(),
                    status.dueAt().toString(),
                    seconds(status.remaining()),
                    status.attempt(),
                    status.occurrence(),
                    status.used().map(Reports::seconds).orElse(null),
                    deadlinesOf(status));
        }
    }

    public record DeadLetters(String timer, int page, int pageSize, long total, List<Letter> deadLetters)
            implements OperationResponseBody {}

    /** A dead letter without its payload. */
    public record Letter(
            String sessionId, String stage, String eventId, String dueAt, String failedAt, int attempts, String error) {

        static Letter of(DeadLetter letter) {
            return new Letter(
                    letter.sessionId(),
                    letter.stage(),
                    letter.eventId(),
                    letter.dueAt().toString(),
                    letter.failedAt().toString(),
                    letter.attempts(),
                    HistoryNote.withoutPayload(letter.error()));
        }
    }

    /** One page of a list. {@code next} is null on the last, and {@code stages} are those that have lists of their own. */
    public record Page(
            String timer, List<Listed> entries, @Nullable String next, List<String> stages)
            implements OperationResponseBody {}

    /** One session's timer in a list. */
    public record Listed(
            String sessionId,
            @Nullable String group,
            TimerStatus.State state,
            String stage,
            String dueAt,
            double remainingSeconds,
            int attempt,
            int occurrence,
            @Nullable Double usedSeconds,
            Map<String, String> deadlines,
            @Nullable String since,
            @Nullable String error) {

        static Listed of(TimerEntry entry) {
            TimerStatus status = entry.status();
            return new Listed(
                    entry.sessionId(),
                    entry.group().orElse(null),
                    status.state(),
                    status.stage(),
                    status.dueAt().toString(),
                    seconds(status.remaining()),
                    status.attempt(),
                    status.occurrence(),
                    status.used().map(Reports::seconds).orElse(null),
                    deadlinesOf(status),
                    entry.since().map(Instant::toString).orElse(null),
                    entry.error().map(HistoryNote::withoutPayload).orElse(null));
        }
    }

    public record Count(String timer, long count) implements OperationResponseBody {}

    /** How many timers a group has in all states together, and how many of them each declared timer has. */
    public record Group(String group, long count, Map<String, Long> timers) implements OperationResponseBody {}

    public record SessionHistory(String sessionId, List<Change> history) implements OperationResponseBody {}

    /** One entry of a session's history. */
    public record Change(
            String at,
            String timer,
            String stage,
            String action,
            String detail,
            String instance,
            @Nullable Long sequence) {

        static Change of(TimerHistoryEntry entry) {
            return new Change(
                    entry.at().toString(),
                    entry.timer(),
                    entry.stage(),
                    entry.action(),
                    entry.detail(),
                    entry.instance(),
                    entry.sequence().isPresent() ? entry.sequence().getAsLong() : null);
        }
    }

    /** How many timers a bulk action has changed. */
    public record Changed(long changed) implements OperationResponseBody {}

    public record Problem(String error) implements OperationResponseBody {}
}
