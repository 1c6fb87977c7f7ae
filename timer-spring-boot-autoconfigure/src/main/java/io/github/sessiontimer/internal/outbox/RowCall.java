package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.CalendarPendingException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.hours.OpenTimeCall;
import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.RowFormat;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.RowCopy;
import io.github.sessiontimer.internal.store.SkippedRowException;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One row on its way to the store. The thread that uses it may block, so it also does the business hours' arithmetic. */
final class RowCall {

    /** What all calls of one outbox share. */
    record Parts(TimerStore store, Settings settings, Calendars calendars, ShardHealth health, LongSupplier table) {}

    enum Result {
        /** Now or earlier. */
        APPLIED,
        /** The store had questions about business hours, which have been answered. */
        SEND_AGAIN,
        /** It has to be read again. It may have been applied all the same, which its mark will tell. */
        LATER,
        /** For a {@link #reason} that someone has to look at. */
        FAILED
    }

    final OutboxRow row;
    final int shard;
    String reason = "";

    private final Parts parts;
    private final long readAt;
    private @Nullable OpenTimeCall call;
    private CompletableFuture<?> sent = new CompletableFuture<>();

    /** {@code readTimes} has a time before the row was read for each shard. */
    RowCall(Parts parts, OutboxRow row, long[] readTimes) {
        this.parts = parts;
        this.row = row;
        this.shard = parts.store().outbox().shardOf(row.sessionId());
        this.readAt = readTimes[shard];
    }

    void send() {
        try {
            if (parts.health().isSilent(shard)) {
                throw new SkippedRowException(false);
            }
            call = call == null ? prepare() : call;
            sent = parts.store().apply(row.sessionId(), call.commandsToSend());
        } catch (RuntimeException e) {
            sent = CompletableFuture.failedFuture(e);
        }
    }

    private OpenTimeCall prepare() {
        // A host that had never reached the store has used its own clock, which may be ahead.
        long calledAt = Math.min(row.calledAt(), parts.store().outbox().latestTime(shard));
        List<Command<?>> commands = new ArrayList<>();
        commands.add(new Command.AsOf(
                parts.settings().timer(SessionTimerService.DEFAULT_TIMER),
                OpenTimeAnswers.none(calledAt),
                new RowCopy(parts.table().getAsLong(), row.mark(), readAt)));
        commands.addAll(RowFormat.decode(row.version(), row.steps(), parts.settings()::timer));
        OpenTimeCall prepared = new OpenTimeCall(commands);
        prepared.prepare(this::calendar, calledAt);
        return prepared;
    }

    /** The relay and the check of claims serve all calendars, so a slow one's rows are left until its answer is there. */
    private BusinessHours calendar(String name) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            // The row's own commit.
            return parts.calendars().requireStored(name);
        }
        long age = parts.store().outbox().latestTime(shard) - row.calledAt();
        return parts.calendars().requireStoredSoon(name, Duration.of(age, ChronoUnit.MICROS));
    }

    /** Waits for the store, at most until this {@link System#nanoTime()}. */
    Result await(long deadline) {
        try {
            sent.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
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
        if (failure instanceof SkippedRowException skipped) {
            return skipped.isRepeated() ? Result.APPLIED : Result.LATER;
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
        if (failure instanceof OpenTimeNeededException needed && call != null) {
            try {
                call.answer(needed, this::calendar);
                return Result.SEND_AGAIN;
            } catch (RuntimeException e) {
                return resultOf(e, deadline);
            }
        }
        reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return Result.FAILED;
    }
}
