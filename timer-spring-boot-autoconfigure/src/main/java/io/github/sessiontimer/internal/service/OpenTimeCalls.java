package io.github.sessiontimer.internal.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.hours.OpenTimeCall;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.SessionOrder;
import io.github.sessiontimer.internal.store.StoredStatus;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Sends calls to the store, and does the calendar arithmetic that they need. A call that cannot need any goes straight
 * through. Any other is sent until the store has no more questions: a start usually once, and a pause, resume or
 * reschedule of a timer with business hours twice.
 */
final class OpenTimeCalls {

    private final TimerStore store;
    private final Calendars calendars;
    private final InstantSource clock;
    private final long commandTimeout;
    private final SessionOrder order;

    /** How far the store's clock was ahead of this host's when it last asked. Only forecasts depend on it. */
    private volatile long clockOffset;

    OpenTimeCalls(TimerStore store, Calendars calendars, InstantSource clock, Duration commandTimeout) {
        this.store = store;
        this.calendars = calendars;
        this.clock = clock;
        this.commandTimeout = commandTimeout.toNanos();
        this.order = new SessionOrder(commandTimeout);
    }

    /** Waits for the results. A failure of the store is thrown as the cause of a {@link CompletionException}. */
    List<Object> apply(String sessionId, List<? extends Command<?>> commands) {
        if (!mayAsk(commands)) {
            return sendInTurn(sessionId, commands).join();
        }
        OpenTimeCall call = prepare(commands, calendars::require);
        long beganAt = System.nanoTime();
        while (true) {
            try {
                return call.ownResults(
                        sendInTurn(sessionId, call.commandsToSend()).join());
            } catch (CompletionException e) {
                call.answer(questionsIn(e, beganAt), calendars::requireStored);
            }
        }
    }

    /** Later calls for the session wait until this one is through, or they could slip in between its round trips. */
    CompletableFuture<List<Object>> applyAsync(String sessionId, List<? extends Command<?>> commands) {
        if (!mayAsk(commands)) {
            return sendInTurn(sessionId, commands);
        }
        if (!calendars.hasResolver()) {
            // An unknown name is then refused on the caller's thread, as other bad input is.
            commands.stream().map(Command::hours).filter(Objects::nonNull).forEach(calendars::require);
        }
        long bytes = Command.payloadBytes(commands);
        CompletableFuture<OpenTimeCall> prepared = resolveAll(
                        commands.stream().map(Command::hours).filter(Objects::nonNull),
                        hours -> calendars.resolve(hours, bytes))
                .thenApply(resolved -> prepare(commands, resolved));
        if (prepared.isCompletedExceptionally()) {
            // It must not wait for its turn, or it would take up room that other calendars need.
            return prepared.thenApply(never -> List.of());
        }
        return order.next(
                sessionId,
                bytes,
                () -> prepared.thenCompose(call -> sendUntilApplied(sessionId, call, System.nanoTime())));
    }

    private CompletableFuture<List<Object>> sendUntilApplied(String sessionId, OpenTimeCall call, long beganAt) {
        return store.apply(sessionId, call.commandsToSend())
                .thenApply(call::ownResults)
                .exceptionallyCompose(failure -> {
                    OpenTimeNeededException needed = questionsIn(failure, beganAt);
                    return resolveAll(
                                    needed.questions().stream().map(OpenTimeQuestion::hours),
                                    hours -> calendars.resolveStored(hours, 0))
                            .thenAccept(resolved -> call.answer(needed, resolved))
                            .thenCompose(answered -> sendUntilApplied(sessionId, call, beganAt));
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

    private OpenTimeCall prepare(List<? extends Command<?>> commands, Function<String, BusinessHours> resolved) {
        OpenTimeCall call = new OpenTimeCall(commands);
        call.prepare(resolved, Micros.of(clock.instant()) + clockOffset);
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
        return calendars.require(hours);
    }

    TimerStatus resolve(StoredStatus stored) {
        return stored.resolve(calendars::requireStored);
    }

    CompletableFuture<TimerStatus> resolveAsync(StoredStatus stored) {
        var openTime = stored.openTime();
        return openTime == null
                ? completedFuture(stored.status())
                : calendars.resolveStored(openTime.hours(), 0).thenApply(calendar -> stored.resolve(hours -> calendar));
    }

    private static CompletableFuture<Function<String, BusinessHours>> resolveAll(
            Stream<String> names, Function<String, CompletableFuture<BusinessHours>> resolve) {
        Map<String, CompletableFuture<BusinessHours>> answers = new HashMap<>(2);
        names.forEach(name -> answers.computeIfAbsent(name, resolve));
        return CompletableFuture.allOf(answers.values().toArray(CompletableFuture[]::new))
                .thenApply(
                        all -> name -> Objects.requireNonNull(answers.get(name)).join());
    }
}
