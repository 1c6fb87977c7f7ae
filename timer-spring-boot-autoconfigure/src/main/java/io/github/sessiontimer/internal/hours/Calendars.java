package io.github.sessiontimer.internal.hours;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The application's calendars by name: those of its resolvers, and then those of its configuration. A resolver never runs
 * on the caller's thread, and nobody waits for it longer than the command timeout.
 */
public final class Calendars implements AutoCloseable {

    public static final Calendars NONE = new Calendars(Map.of(), List::of, Duration.ZERO, Thread::new);

    private static final long BRIEF_WAIT_NANOS = Duration.ofMillis(100).toNanos();

    private final Map<String, BusinessHours> configured;
    private final Supplier<List<BusinessHoursResolver>> resolvers;
    private final ResolverCalls calls;
    private final RecentAnswers recent = new RecentAnswers();

    /** The resolvers are fetched only when they are needed, so that they may themselves depend on the timers. */
    public Calendars(
            Map<String, BusinessHours> configured,
            Supplier<List<BusinessHoursResolver>> resolvers,
            Duration commandTimeout,
            ThreadFactory threads) {
        this.configured = configured;
        this.resolvers = resolvers;
        this.calls = new ResolverCalls(this::ask, commandTimeout, threads);
    }

    /**
     * Returns the calendar if it is known without asking, and never blocks. With a resolver, that is an answer for which
     * it was asked less than {@code maxAge} ago. A call of the application must see every edit that came before it, so
     * it passes zero, or its own age.
     */
    public @Nullable BusinessHours cached(String name, Duration maxAge) {
        return hasResolver() ? recent.get(name, maxAge) : configured.get(name);
    }

    /**
     * Asks for the calendar as it is now, and never blocks. The future ends within the command timeout, on a thread that
     * must not be blocked. It fails with an {@link IllegalArgumentException} if there is no such calendar, with a {@link
     * TimerStoreUnavailableException} if the resolver is too slow or too many calls wait for it, and with a {@link
     * SessionTimerException} if the resolver throws.
     *
     * @param heldBytes the payloads that the caller keeps in memory while it waits
     */
    public CompletableFuture<BusinessHours> resolve(String name, long heldBytes) {
        if (hasResolver()) {
            return calls.lookUp(name, heldBytes);
        }
        BusinessHours hours = configured.get(name);
        return hours == null ? failedFuture(unknown(name)) : completedFuture(hours);
    }

    /**
     * As {@link #resolve}, for a name that a stored timer has. That it is missing is no fault of the caller's input, so
     * every failure is a plain {@link SessionTimerException}.
     */
    public CompletableFuture<BusinessHours> resolveStored(String name, long heldBytes) {
        return resolve(name, heldBytes).exceptionally(failure -> {
            throw new SessionTimerException(
                    "The timer counts in the business hours '" + name + "', which cannot be resolved.",
                    causeOf(failure));
        });
    }

    /** Waits for {@link #resolve}, and throws its failure. */
    public BusinessHours require(String name) {
        return await(resolve(name, 0));
    }

    /** Waits for {@link #resolveStored}, and throws its failure. */
    public BusinessHours requireStored(String name) {
        return await(resolveStored(name, 0));
    }

    /**
     * As {@link #requireStored}, for a thread that serves all calendars and can come back later. It takes what is {@link
     * #cached}, and waits only for a resolver that is quick.
     *
     * @throws CalendarPendingException if the answer is still to come; it will then be cached
     */
    public BusinessHours requireStoredSoon(String name, Duration maxAge) {
        BusinessHours known = cached(name, maxAge);
        if (known != null) {
            return known;
        }
        long patience = BRIEF_WAIT_NANOS - calls.busyFor(name);
        CompletableFuture<BusinessHours> answer = resolveStored(name, 0);
        if (patience > 0) {
            answer.handle((hours, failure) -> true)
                    .completeOnTimeout(false, patience, NANOSECONDS)
                    .join();
        }
        if (!answer.isDone()) {
            throw new CalendarPendingException(name);
        }
        return await(answer);
    }

    /** Returns a sentence that lists the configured calendars. */
    public static String declared(Collection<String> names) {
        return "Declared under session-timer.business-hours: %s."
                .formatted(names.isEmpty() ? "none" : String.join(", ", new TreeSet<>(names)));
    }

    public boolean isEmpty() {
        return configured.isEmpty() && !hasResolver();
    }

    public boolean hasResolver() {
        return !resolvers.get().isEmpty();
    }

    private BusinessHours ask(String name) {
        long askedAt = System.nanoTime();
        BusinessHours hours = askResolvers(name);
        hours = hours == null ? configured.get(name) : hours;
        if (hours == null) {
            throw unknown(name);
        }
        recent.put(name, hours, askedAt);
        return hours;
    }

    private @Nullable BusinessHours askResolvers(String name) {
        try {
            for (BusinessHoursResolver resolver : resolvers.get()) {
                BusinessHours hours = resolver.resolve(name);
                if (hours != null) {
                    return hours;
                }
            }
            return null;
        } catch (IllegalArgumentException e) {
            throw e;
        } catch (Throwable e) {
            throw new SessionTimerException("The BusinessHoursResolver failed for '" + name + "'.", e);
        }
    }

    private IllegalArgumentException unknown(String name) {
        String cause =
                hasResolver() ? "The BusinessHoursResolver returned null" : "There is no BusinessHoursResolver bean";
        return new IllegalArgumentException(
                "Unknown business hours '%s'. %s. %s".formatted(name, cause, declared(configured.keySet())));
    }

    /** Throws a new exception with the caller's stack trace, as the failure may be shared by many lookups. */
    private static BusinessHours await(CompletableFuture<BusinessHours> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            Throwable failure = causeOf(e);
            String message = String.valueOf(failure.getMessage());
            if (failure instanceof IllegalArgumentException) {
                throw new IllegalArgumentException(message, failure);
            }
            throw failure instanceof TimerStoreUnavailableException
                    ? new TimerStoreUnavailableException(message, false, null)
                    : new SessionTimerException(message, Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    private static Throwable causeOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    @Override
    public void close() {
        calls.close();
    }
}
