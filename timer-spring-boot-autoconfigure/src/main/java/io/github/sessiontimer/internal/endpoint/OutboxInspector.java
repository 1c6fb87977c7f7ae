package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.internal.outbox.OutboxStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint shows of the outbox, and does to it. */
public final class OutboxInspector {

    private static final int MAX_ROWS = 100;

    /** {@code failedRows} has the oldest 100. */
    public record OutboxReport(long pending, double ageSeconds, long failed, List<FailedRow> failedRows)
            implements OperationResponseBody {}

    /** A row that cannot be applied, without its steps and payloads. */
    public record FailedRow(long id, String sessionId, String calledAt, String error) {}

    private final @Nullable OutboxAdmin outbox;

    /** {@code outbox} is null while that is off. */
    public OutboxInspector(@Nullable OutboxAdmin outbox) {
        this.outbox = outbox;
    }

    OutboxReport report() {
        OutboxStatus status = requireOutbox().status();
        List<FailedRow> rows = requireOutbox().failed(MAX_ROWS).stream()
                .map(row -> new FailedRow(
                        row.mark().id(),
                        row.sessionId(),
                        Micros.toInstant(row.calledAt()).toString(),
                        String.valueOf(row.error())))
                .toList();
        return new OutboxReport(status.pending(), Reports.seconds(status.age()), status.failed(), rows);
    }

    boolean discard(String rowId) {
        if (!rowId.strip().matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException(
                    "'" + rowId + "' is no row's id. Take the id from one of the outbox's failedRows.");
        }
        return requireOutbox().discard(Long.parseLong(rowId.strip()));
    }

    private OutboxAdmin requireOutbox() {
        if (outbox == null) {
            throw new IllegalArgumentException(
                    "The outbox is off. Set session-timer.outbox.enabled to true to use it.");
        }
        return outbox;
    }
}
