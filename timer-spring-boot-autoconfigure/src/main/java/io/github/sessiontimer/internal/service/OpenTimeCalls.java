package io.github.sessiontimer.internal.service;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.hours.OpenTimeCall;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.SessionOrder;
import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Sends calls to the store, and does the calendar arithmetic that they need. A call that cannot need any goes straight
 * through. Any other is sent until the store has no more questions: a start usually once, and a pause, resume or
 * reschedule of a timer with business hours twice.
 *
 * <p>The application's resolver runs on the thread of a blocking caller, and otherwise on the executor.
 */
final class OpenTimeCalls {

    private final TimerStore store;
    private final Calendars calendars;
    private final InstantSource clock;
    private final long commandTimeout;
    private final Executor resolverThreads;
    private final SessionOrder order;

    /** How far the store's clock was ahead of this host's when it last asked. Only forecasts depend on it. */
    private volatile long clockOffset;

    OpenTimeCalls(
            TimerStore store,
            Calendars calendars,
            InstantSource clock,
            Duration commandTimeout,
            Executor resolverThreads) {
        this.store = store;
        this.calendars = calendars;
        this.clock = clock;
        this.commandTimeout = commandTimeout.toNanos();
        this.resolverThreads = resolverThreads;
        this.order = new SessionOrder(commandTimeout);
    }

    /** Waits for the results. A failure of the store is thrown as the cause of a {@link CompletionException}. */
    List<Object> apply(String sessionId, List<? extends Command<?>> commands) {
        if (!mayAsk(commands)) {
            return sendInTurn(sessionId, commands).join();
        }
        OpenTimeCall call = prepare(commands);
        long beganAt = System.nanoTime();
        while (true) {
            try {
                return call.ownResults(
                        sendInTurn(sessionId, call.commandsToSend()).join());
            } catch (CompletionException e) {
                answer(call, questionsIn(e, beganAt));
            }
        }
    }

    /** Later calls for the session wait until this one is through, or they could slip in between its round trips. */
    CompletableFuture<List<Object>> applyAsync(String sessionId, List<? extends Command<?>> commands) {
        if (!mayAsk(commands)) {
            return sendInTurn(sessionId, commands);
        }
        boolean resolvesLater = commands.stream().anyMatch(command -> command.hours() != null) && calendars.mayBlock();
        CompletableFuture<OpenTimeCall> prepared =
                resolvesLater ? withCalendars(() -> prepare(commands)) : completedFuture(prepare(commands));
        return order.next(
                sessionId,
                Command.payloadBytes(commands),
                () -> prepared.thenCompose(call -> sendUntilApplied(sessionId, call, System.nanoTime())));
    }

    private CompletableFuture<List<Object>> sendUntilApplied(String sessionId, OpenTimeCall call, long beganAt) {
        return store.apply(sessionId, call.commandsToSend())
                .thenApply(call::ownResults)
                .exceptionallyCompose(failure -> {
                    OpenTimeNeededException needed = questionsIn(failure, beganAt);
                    return withCalendars(() -> answer(call, needed))
                            .thenCompose(answered -> sendUntilApplied(sessionId, answered, beganAt));
                });
    }

    private CompletableFuture<List<Object>> sendInTurn(String sessionId, List<? extends Command<?>> commands) {
        return order.isBusy(sessionId)
                ? order.next(sessionId, Command.payloadBytes(commands), () -> store.apply(sessionId, commands))
                : store.apply(sessionId, commands);
    }

    private static boolean mayAsk(List<? extends Command<?>> commands) {
        for (int i = 0; i < commands.size(); i++) {
            if (commands.get(i).mayAsk()) {
                return true;
            }
        }
        return false;
    }

    private OpenTimeCall prepare(List<? extends Command<?>> commands) {
        OpenTimeCall call = new OpenTimeCall(commands);
        call.prepare(this::requireGiven, Micros.of(clock.instant()) + clockOffset);
        return call;
    }

    private OpenTimeCall answer(OpenTimeCall call, OpenTimeNeededException needed) {
        call.answer(needed, calendars::requireStored);
        return call;
    }

    /** Returns the store's questions if there is still time to answer them, and throws any other failure. */
    private OpenTimeNeededException questionsIn(Throwable failure, long beganAt) {
        CompletionException wrapper = failure instanceof CompletionException e ? e : new CompletionException(failure);
        if (!(wrapper.getCause() instanceof OpenTimeNeededException needed)) {
            throw wrapper;
        }
        if (System.nanoTime() - beganAt > commandTimeout) {
            throw new CompletionException(new TimerStoreUnavailableException(
                    "The timer's business hours could not be worked out within session-timer.command-timeout, as Redis"
                            + " or the resolver was slow, or the timer kept changing. The call has had no effect.",
                    false,
                    null));
        }
        clockOffset = needed.now() - Micros.of(clock.instant());
        return needed;
    }

    /** Throws an {@link IllegalArgumentException} for a name that nothing resolves. */
    BusinessHours requireGiven(String hours) {
        try {
            return calendars.require(hours);
        } catch (IllegalArgumentException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SessionTimerException("The BusinessHoursResolver failed for '" + hours + "'.", e);
        }
    }

    TimerStatus resolve(StoredStatus stored) {
        return stored.resolve(calendars::requireStored);
    }

    CompletableFuture<TimerStatus> resolveAsync(StoredStatus stored) {
        return stored.openTime() == null ? completedFuture(stored.status()) : withCalendars(() -> resolve(stored));
    }

    /** Does the work on a thread that may block if it has to, and waits for it no longer than the command timeout. */
    private <T> CompletableFuture<T> withCalendars(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, calendars.mayBlock() ? resolverThreads : Runnable::run)
                .orTimeout(commandTimeout, NANOSECONDS)
                .exceptionallyCompose(failure -> failedFuture(
                        failure instanceof TimeoutException
                                ? new SessionTimerException("The BusinessHoursResolver did not answer within"
                                        + " session-timer.command-timeout. The call has had no effect.")
                                : failure));
    }
}
