package io.github.sessiontimer.internal.hours;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the application's resolver on threads of its own, and bounds the time, threads and memory that it can take.
 *
 * <p>One call runs for each name. Lookups that arrive meanwhile share the next call, as the running one may have read the
 * calendar before an edit that they have seen. A call that outlasts the time limit is not interrupted, since it may be
 * filling a cache. One more may run beside it, so that a single call that never returns does not end its calendar.
 */
final class ResolverCalls implements AutoCloseable {

    static final int MAX_THREADS = 64;
    static final int MAX_THREADS_PER_NAME = 2;
    static final int MAX_LOOKUPS_PER_NAME = 20_000;
    static final long MAX_BYTES_PER_NAME = 32L << 20;

    private static final int MAX_LOOKUPS = 2 * MAX_LOOKUPS_PER_NAME;
    private static final long MAX_BYTES = 2 * MAX_BYTES_PER_NAME;
    private static final long IDLE_SECONDS = 10;

    /** One call of the resolver, and the lookups that wait for it. */
    private static final class Flight {
        final Set<CompletableFuture<BusinessHours>> lookups = new LinkedHashSet<>();
        long since;
    }

    /** What is under way for one name. */
    private static final class Line {
        /** It has not begun, so lookups may still join it. */
        Flight next = new Flight();

        /** The latest flight that was handed to the pool, until it ends. */
        @Nullable
        Flight latest;

        int flights;
        int lookups;
        long bytes;
    }

    private final Function<String, BusinessHours> resolver;
    private final long timeLimit;
    private final ThreadPoolExecutor pool;
    private final Map<String, Line> lines = new HashMap<>();

    private int allLookups;
    private long allBytes;

    ResolverCalls(Function<String, BusinessHours> resolver, Duration timeLimit, ThreadFactory threads) {
        this.resolver = resolver;
        this.timeLimit = timeLimit.toNanos();
        this.pool = new ThreadPoolExecutor(
                MAX_THREADS, MAX_THREADS, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(MAX_LOOKUPS), threads);
        pool.allowCoreThreadTimeOut(true);
    }

    /** The future ends within the time limit. {@code bytes} is the memory that the caller holds until then. */
    synchronized CompletableFuture<BusinessHours> lookUp(String name, long bytes) {
        Line line = lines.getOrDefault(name, new Line());
        if (line.flights == MAX_THREADS_PER_NAME && isOverdue(line)) {
            return failedFuture(tooSlow(name));
        }
        if (line.lookups == MAX_LOOKUPS_PER_NAME
                || allLookups == MAX_LOOKUPS
                || line.bytes + bytes > MAX_BYTES_PER_NAME
                || allBytes + bytes > MAX_BYTES) {
            return failedFuture(tooMany(name));
        }
        Flight flight = line.next;
        if (!launchIfFree(name, line)) {
            return failedFuture(tooMany(name));
        }
        CompletableFuture<BusinessHours> lookup = new CompletableFuture<>();
        lines.put(name, line);
        flight.lookups.add(lookup);
        count(line, 1, bytes);
        return lookup.orTimeout(timeLimit, NANOSECONDS).handle((hours, failure) -> {
            leave(name, line, flight, lookup, bytes);
            if (failure != null) {
                throw failure instanceof TimeoutException ? tooSlow(name) : (RuntimeException) failure;
            }
            return hours;
        });
    }

    /** Returns for how many nanoseconds this name's latest call has been under way, or 0. */
    synchronized long busyFor(String name) {
        Line line = lines.get(name);
        return line == null || line.latest == null ? 0 : System.nanoTime() - line.latest.since;
    }

    private boolean isOverdue(Line line) {
        return line.latest != null && System.nanoTime() - line.latest.since >= timeLimit;
    }

    /** Returns false if the pool takes no more. */
    @SuppressWarnings("ReferenceEquality") // A flight is known by its identity.
    private boolean launchIfFree(String name, Line line) {
        Flight flight = line.next;
        if (line.latest == flight || (line.latest != null && !isOverdue(line))) {
            return true;
        }
        try {
            pool.execute(() -> fly(name, line, flight));
        } catch (RejectedExecutionException e) {
            return false;
        }
        flight.since = System.nanoTime();
        line.latest = flight;
        line.flights++;
        return true;
    }

    private void fly(String name, Line line, Flight flight) {
        if (!begin(line, flight)) {
            end(name, line, flight);
            return;
        }
        BusinessHours hours;
        try {
            hours = resolver.apply(name);
        } catch (RuntimeException e) {
            end(name, line, flight).forEach(lookup -> lookup.completeExceptionally(e));
            return;
        }
        end(name, line, flight).forEach(lookup -> lookup.complete(hours));
    }

    /** Returns whether any lookup still waits for it. */
    private synchronized boolean begin(Line line, Flight flight) {
        line.next = new Flight();
        return !flight.lookups.isEmpty();
    }

    @SuppressWarnings("ReferenceEquality") // A flight is known by its identity.
    private synchronized List<CompletableFuture<BusinessHours>> end(String name, Line line, Flight flight) {
        line.flights--;
        if (line.latest == flight) {
            line.latest = null;
        }
        if (!line.next.lookups.isEmpty()) {
            // If the pool refuses, they run out of time.
            launchIfFree(name, line);
        }
        forgetIfIdle(name, line);
        return List.copyOf(flight.lookups);
    }

    @SuppressWarnings("CollectionUndefinedEquality") // A lookup is known by its identity.
    private synchronized void leave(
            String name, Line line, Flight flight, CompletableFuture<BusinessHours> lookup, long bytes) {
        flight.lookups.remove(lookup);
        count(line, -1, -bytes);
        forgetIfIdle(name, line);
    }

    private void count(Line line, int lookups, long bytes) {
        line.lookups += lookups;
        line.bytes += bytes;
        allLookups += lookups;
        allBytes += bytes;
    }

    private void forgetIfIdle(String name, Line line) {
        if (line.flights == 0 && line.lookups == 0) {
            lines.remove(name);
        }
    }

    private static TimerStoreUnavailableException tooSlow(String name) {
        return refusal(
                "The BusinessHoursResolver did not answer for '" + name + "' within session-timer.command-timeout.");
    }

    private TimerStoreUnavailableException tooMany(String name) {
        return pool.isShutdown()
                ? new TimerStoreUnavailableException("The application context has been closed.", false, null)
                : refusal("Too many calls are waiting for the BusinessHoursResolver to take one more for '" + name
                        + "': the limit is 20,000 calls and 32 MiB for one calendar, and twice that for all.");
    }

    private static TimerStoreUnavailableException refusal(String cause) {
        return new TimerStoreUnavailableException(
                cause + " The call has had no effect. Have the resolver answer from a cache.", false, null);
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
