package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.CalendarPendingException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.RowFormat;
import io.github.sessiontimer.internal.service.KnownTimers;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One row on its way to the store. The thread that uses it may block, so it also looks up the calendars. */
final class RowCall {

    /** What all calls of one outbox share. */
    record Parts(TimerStore store, Settings settings, Calendars calendars, ShardHealth health, LongSupplier table) {}

    enum Result {
        /** Now or earlier. */
        APPLIED,
        /** The store needed a calendar, which has been looked up. */
        SEND_AGAIN,
        /** It has to be read again. It may have been applied all the same, which its mark will tell. */
        LATER,
        /** The same, once this instance has looked at the shard again. */
        OUTDATED,
        /** For a {@link #reason} that someone has to look at. */
        FAILED
    }

    final OutboxRow row;
    final int shard;
    String reason = "";

    private final Parts parts;
    private final long readAt;
    private final OptionalLong generation;
    private boolean beganTimers;
    private @Nullable Change change;
    private CompletableFuture<List<Object>> sent = new CompletableFuture<>();

    RowCall(Parts parts, OutboxRow row, RowApplier.Read read) {
        this.parts = parts;
        this.row = row;
        this.shard = parts.store().shardOf(row.sessionId());
        this.readAt = read.times()[shard];
        this.generation = read.generations().apply(shard);
    }

    RowCleaner.Applied applied() {
        return new RowCleaner.Applied(shard, generation, beganTimers);
    }

    void send() {
        try {
            if (parts.health().isSilent(shard)) {
                throw new MarkRefusedException(MarkRefusedException.Reason.LATE);
            }
            change = change == null ? prepare() : change;
            sent = parts.store().apply(change);
        } catch (RuntimeException e) {
            sent = CompletableFuture.failedFuture(e);
        }
    }

    private Change prepare() {
        long calledAt = parts.store().clock().corrected(shard, row.calledAt());
        KnownTimers known = new KnownTimers(parts.settings(), parts.store());
        RowFormat.Steps steps = RowFormat.decode(row.version(), row.steps(), known::declaredAs, known::storedAs);
        Change plain = Change.of(row.sessionId(), steps.commands());
        Caller caller = new Caller(
                name -> parts.calendars().cached(name, Duration.ZERO), OptionalLong.of(calledAt), steps.heldToken());
        for (Command<?> command : plain.commands()) {
            String hours = command.hours();
            caller = hours == null ? caller : caller.knowing(hours, calendar(hours));
        }
        return plain.by(caller).marked(OutboxMarks.of(parts.table().getAsLong(), row.mark(), readAt, generation));
    }

    /** The relay and the check of claims serve all calendars, so a slow one's rows are left until its answer is there. */
    private BusinessHours calendar(String name) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            // The row's own commit.
            return parts.calendars().requireStored(name);
        }
        long age = parts.store().clock().latestTime(shard) - row.calledAt();
        return parts.calendars().requireStoredSoon(name, Duration.of(age, ChronoUnit.MICROS));
    }

    /** Waits for the store, at most until this {@link System#nanoTime()}. */
    Result await(long deadline) {
        try {
            List<Object> results = sent.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            beganTimers = results.contains(StartResult.STARTED) && !results.contains(StartResult.ALREADY_RUNNING);
            return Result.APPLIED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Result.LATER;
        } catch (TimeoutException e) {
            parts.health().fellSilent(shard);
            return Result.LATER;
        } catch (ExecutionException e) {
            return resultOf(Objects.requireNonNullElse(e.getCause(), e), deadline);
        }
    }

    private Result resultOf(Throwable failure, long deadline) {
        if (failure instanceof MarkRefusedException skipped) {
            if (skipped.isRepeated()) {
                return Result.APPLIED;
            }
            return parts.health().isSilent(shard) ? Result.LATER : Result.OUTDATED;
        }
        if (failure instanceof CalendarPendingException) {
            return Result.LATER;
        }
        if (failure instanceof TimerStoreUnavailableException) {
            // A quick refusal, as from a Redis that is full, holds up nobody, and a stop may still get through.
            if (deadline - System.nanoTime() < parts.settings().commandTimeout().toNanos() / 2) {
                parts.health().fellSilent(shard);
            }
            return Result.LATER;
        }
        if (failure instanceof CalendarNeededException needed && change != null) {
            try {
                change = change.answering(needed, calendar(needed.hours()));
                return Result.SEND_AGAIN;
            } catch (RuntimeException e) {
                return resultOf(e, deadline);
            }
        }
        reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return Result.FAILED;
    }
}
