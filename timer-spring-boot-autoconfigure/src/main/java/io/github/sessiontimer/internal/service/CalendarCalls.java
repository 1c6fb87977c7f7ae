package io.github.sessiontimer.internal.service;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Progress;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.SessionOrder;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/**
 * Sends changes to the store with the calendars that they need. Those that a change names are looked up first. One that
 * only the stored timer names is looked up once the store has asked for it.
 */
final class CalendarCalls {

    private final TimerStore store;
    private final Calendars calendars;
    private final long commandTimeout;
    private final SessionOrder order;

    CalendarCalls(TimerStore store, Calendars calendars, Duration commandTimeout) {
        this.store = store;
        this.calendars = calendars;
        this.commandTimeout = commandTimeout.toNanos();
        this.order = new SessionOrder(commandTimeout);
    }

    /** Waits for the results. A failure of the store is thrown as the cause of a {@link CompletionException}. */
    List<Object> apply(Change plain) {
        long beganAt = System.nanoTime();
        Change change = withNamedCalendars(plain, calendars::require);
        while (true) {
            try {
                return sendInTurn(change).join();
            } catch (CompletionException e) {
                CalendarNeededException needed = neededIn(e, beganAt);
                change = change.answering(needed, calendars.requireStored(needed.hours()));
            }
        }
    }

    /** Later calls for the session wait until this one is through, or they could slip in while a resolver is asked. */
    CompletableFuture<List<Object>> applyAsync(Change plain) {
        if (!calendars.hasResolver()) {
            // An unknown name is then refused on the caller's thread, as other bad input is.
            Change change = withNamedCalendars(plain, calendars::require);
            return sendInTurn(change).exceptionallyCompose(failure -> sendAgain(change, failure, System.nanoTime()));
        }
        if (!mayNeedCalendar(plain)) {
            return sendInTurn(plain);
        }
        long bytes = Command.payloadBytes(plain.commands());
        Map<String, CompletableFuture<BusinessHours>> answers = new HashMap<>(2);
        namedCalendars(plain.commands()).forEach(name -> answers.put(name, calendars.resolve(name, bytes)));
        CompletableFuture<Change> prepared = CompletableFuture.allOf(
                        answers.values().toArray(CompletableFuture[]::new))
                .thenApply(all -> withNamedCalendars(
                        plain, name -> requireNonNull(answers.get(name)).join()));
        if (prepared.isCompletedExceptionally()) {
            // It must not wait for its turn, or it would take up room that other calendars need.
            return prepared.thenApply(never -> List.of());
        }
        return order.next(
                plain.sessionId(), bytes, () -> prepared.thenCompose(change -> send(change, System.nanoTime())));
    }

    private CompletableFuture<List<Object>> send(Change change, long beganAt) {
        return store.apply(change).exceptionallyCompose(failure -> sendAgain(change, failure, beganAt));
    }

    private CompletableFuture<List<Object>> sendAgain(Change change, Throwable failure, long beganAt) {
        CalendarNeededException needed = neededIn(failure, beganAt);
        return calendars
                .resolveStored(needed.hours(), 0)
                .thenCompose(calendar -> send(change.answering(needed, calendar), beganAt));
    }

    private CompletableFuture<List<Object>> sendInTurn(Change change) {
        return order.isBusy(change.sessionId())
                ? order.next(change.sessionId(), Command.payloadBytes(change.commands()), () -> store.apply(change))
                : store.apply(change);
    }

    private static boolean mayNeedCalendar(Change change) {
        for (Command<?> command : change.commands()) {
            if (command instanceof Command.Start ? command.hours() != null : command.countsTime()) {
                return true;
            }
        }
        return false;
    }

    /** Without a resolver, the change also knows every configured calendar. */
    private Change withNamedCalendars(Change change, Function<String, BusinessHours> lookUp) {
        if (!mayNeedCalendar(change)) {
            return change;
        }
        Caller caller = change.caller().knowing(name -> calendars.cached(name, Duration.ZERO));
        for (String name : namedCalendars(change.commands())) {
            caller = caller.knowing(name, lookUp.apply(name));
        }
        return change.by(caller);
    }

    private static Set<String> namedCalendars(List<? extends Command<?>> commands) {
        Set<String> names = new HashSet<>(0);
        for (Command<?> command : commands) {
            if (command.hours() != null) {
                names.add(command.hours());
            }
        }
        return names;
    }

    /** Refuses commands that name unknown business hours, with an {@link IllegalArgumentException}. */
    void checkHours(List<? extends Command<?>> commands) {
        namedCalendars(commands).forEach(calendars::require);
    }

    /** Returns what the store has asked for if there is still time to answer, and throws any other failure. */
    private CalendarNeededException neededIn(Throwable failure, long beganAt) {
        CompletionException wrapper = failure instanceof CompletionException e ? e : new CompletionException(failure);
        if (!(wrapper.getCause() instanceof CalendarNeededException needed)) {
            throw wrapper;
        }
        if (System.nanoTime() - beganAt > commandTimeout) {
            throw new CompletionException(new TimerStoreUnavailableException(
                    "The timer's business hours could not be worked out within session-timer.command-timeout, as Redis"
                            + " or the resolver was slow, or the timer kept changing. The call has had no effect.",
                    false,
                    null));
        }
        return needed;
    }

    TimerStatus resolve(StoredStatus stored) {
        return stored.resolve(calendars::requireStored);
    }

    CompletableFuture<TimerStatus> resolveAsync(StoredStatus stored) {
        Progress openTime = stored.openTime();
        if (openTime == null) {
            return completedFuture(stored.status());
        }
        return calendars
                .resolveStored(requireNonNull(openTime.hours()), 0)
                .handle((calendar, failure) -> stored.resolve(hours -> {
                    if (failure != null) {
                        throw failure.getCause() instanceof SessionTimerException cause
                                ? cause
                                : new CompletionException(failure);
                    }
                    return calendar;
                }));
    }

    /** Returns whether a timer may count the time that it has used. */
    boolean mayCountUsed(TimerDefinition timer) {
        return timer.stagesFromStart() || !calendars.isEmpty();
    }

    Optional<Duration> usedOf(Progress progress) {
        return progress.statusIfKnown(calendars::requireStored).used();
    }
}
