package io.github.sessiontimer.internal.engine.log;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Logs the first event of each kind in full, and sums up the rest every ten seconds with a count and a few session ids.
 * A kind that has not occurred for five minutes is logged in full again. At debug level, every event is. Thread-safe.
 */
public final class SummarizingLog {

    private static final Log log = LogFactory.getLog("io.github.sessiontimer.internal.engine.Engine");

    private static final long SUMMARY_INTERVAL = TimeUnit.SECONDS.toNanos(10);
    private static final long FORGET_AFTER = TimeUnit.MINUTES.toNanos(5);
    private static final int SESSIONS_NAMED = 5;

    /** Past this many kinds, new ones are counted as {@link #OTHER}. */
    private static final int MAX_KINDS = 1000;

    private static final Kind OTHER = new Kind(true, "Failures of other kinds");

    /** What events have in common. The description heads their summary. */
    public record Kind(boolean isError, String description) {}

    /** The events of one kind since its last line. */
    private static final class Repeats {
        final Set<String> sessions = new LinkedHashSet<>();
        long count;
        long lastAt;
    }

    private final LongSupplier nanoTime;
    private final Map<Kind, Repeats> repeatsByKind = new LinkedHashMap<>();
    private long nextSummaryAt;

    public SummarizingLog(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    public void log(Kind kind, @Nullable String sessionId, Supplier<String> message, @Nullable Throwable failure) {
        if (countUnlessFirst(kind, sessionId)) {
            if (log.isDebugEnabled()) {
                log.debug(message.get(), failure);
            }
        } else {
            write(kind, message.get(), failure);
        }
    }

    private synchronized boolean countUnlessFirst(Kind kind, @Nullable String sessionId) {
        long now = nanoTime.getAsLong();
        if (repeatsByKind.isEmpty()) {
            nextSummaryAt = now + SUMMARY_INTERVAL;
        }
        Kind key = repeatsByKind.size() < MAX_KINDS || repeatsByKind.containsKey(kind) ? kind : OTHER;
        boolean repeat = repeatsByKind.containsKey(key);
        Repeats repeats = repeatsByKind.computeIfAbsent(key, unused -> new Repeats());
        repeats.lastAt = now;
        if (repeat) {
            repeats.count++;
            if (sessionId != null && repeats.sessions.size() < SESSIONS_NAMED) {
                repeats.sessions.add(sessionId);
            }
        }
        return repeat;
    }

    /** Writes the summaries if it is time, and returns how many nanoseconds after {@code now} it is time again. */
    public long turn(long now) {
        long untilSummary = untilSummary(now);
        if (untilSummary > 0) {
            return untilSummary;
        }
        summarize();
        return SUMMARY_INTERVAL;
    }

    private synchronized long untilSummary(long now) {
        return repeatsByKind.isEmpty() ? Long.MAX_VALUE : nextSummaryAt - now;
    }

    public void summarize() {
        takeSummaries().forEach((kind, summary) -> write(kind, summary, null));
    }

    private synchronized Map<Kind, String> takeSummaries() {
        long now = nanoTime.getAsLong();
        nextSummaryAt = now + SUMMARY_INTERVAL;
        Map<Kind, String> summaries = new LinkedHashMap<>();
        repeatsByKind.forEach((kind, repeats) -> {
            if (repeats.count > 0) {
                String sessions = repeats.sessions.isEmpty()
                        ? ""
                        : ", among them the sessions '" + String.join("', '", repeats.sessions) + "'";
                summaries.put(kind, kind.description() + ": " + repeats.count + " more" + sessions + ".");
                repeats.count = 0;
                repeats.sessions.clear();
            }
        });
        repeatsByKind.values().removeIf(repeats -> now - repeats.lastAt > FORGET_AFTER);
        return summaries;
    }

    private static void write(Kind kind, String message, @Nullable Throwable failure) {
        if (kind.isError()) {
            log.error(message, failure);
        } else {
            log.warn(message, failure);
        }
    }
}
